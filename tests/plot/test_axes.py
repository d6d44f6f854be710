from covey import plot


def test_years_have_whole_ticks_and_no_commas():
    table = {"few": [2007, 2008, 2009] * 4, "many": range(1990, 2014, 2)}
    figure = plot.scatter(table, x="few", y="many")
    assert figure.layout.xaxis.dtick == 1
    assert "," not in figure.layout.yaxis.tickformat + figure.data[0].hovertemplate
