"""What the front page says about the course as a whole."""

from traitlets import Unicode
from traitlets.config import Configurable


class Site(Configurable):
    """All but the title is Markdown, and an empty setting leaves its part out."""

    title = Unicode("Optimization for machine learning", help="On every page.").tag(config=True)
    introduction = Unicode(
        "Learning from data means writing down how bad a model is, and finding the minimum. "
        "In this course you build the solvers that do it, see where each one fails, and find out "
        "why. Every idea comes with a slider to move.",
        help="Below the title.",
    ).tag(config=True)
    goals = Unicode(
        "- Turn a method's mathematics into code that works.\n"
        "- Predict how a solver will behave, and test the prediction.\n"
        "- Tell from the evidence whether a result can be trusted.",
        help="Of the whole course. Each notebook's own are read from its first cell.",
    ).tag(config=True)
    prerequisites = Unicode(
        "- Python, with NumPy's arrays\n"
        "- Linear algebra: inner products, norms, eigenvalues\n"
        "- Derivatives in several variables, and the chain rule",
        help="What a student should know already.",
    ).tag(config=True)
    footer = Unicode("", help="On every page, such as a contact or a licence.").tag(config=True)
