"""Lets a result show itself, at a prompt or in a notebook, as its summary."""

from abc import ABC, abstractmethod

from covey.explain.summary import Summary


class Summarized(ABC):
    """A result whose text and notebook forms are those of `summary`."""

    @abstractmethod
    def summary(self) -> Summary:
        """Return the main facts, which print as text and show as tables in a notebook."""

    def __repr__(self) -> str:
        return repr(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()
