"""The two ways in which a target can be left without a figure."""


class Unavailable(Exception):
    """This machine cannot take the measurement: a peer does not install here, for instance."""


class Failure(Exception):
    """A call crashed, ran out of time or gave a wrong answer."""
