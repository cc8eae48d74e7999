"""Jinja, for pages and reports."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, select_autoescape


def environment(*packages: str) -> Environment:
    """Finds the packages' `templates`, the layout that pages extend, and the stylesheets that a report embeds."""
    loaders = [PackageLoader(package) for package in packages]
    return Environment(
        loader=ChoiceLoader([*loaders, PackageLoader("app.platform"), PackageLoader("app.platform", "static")]),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
