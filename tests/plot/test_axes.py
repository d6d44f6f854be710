from covey import plot


def test_years_have_whole_ticks_and_no_commas():
    table = {"few": [2007, 2008, 2009] * 4, "many": range(1990, 2014, 2)}
    figure = plot.scatter(table, x="few", y="many")
    assert figure.layout.xaxis.dtick == 1
    assert "," not in figure.layout.yaxis.tickformat + figure.data[0].hovertemplate


def test_a_far_new_row_does_not_get_a_tick_for_every_whole_number():
    table = {"x": [1, 2, 4, 5], "y": [1, 1, 3, 4]}
    layout = plot.scatter(table, [0, 0, 1, 1], new_row={"x": 900, "y": 2}).layout
    assert (layout.xaxis.dtick, layout.yaxis.dtick) == (None, 1)
