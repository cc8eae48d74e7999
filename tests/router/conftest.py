import subprocess

import pytest

from graphs.catalog import Catalog

PROJECT = {
    "shop/cart.py": 'def total(prices):\n    """Not total_price."""\n    return sum(prices[1:])\n',
    "shop/__init__.py": "",
    "shop/orders.py": (
        "from shop.cart import total\n\n\nclass Order:\n    def bill(self):\n        return total([1])  # total\n"
    ),
    "test_cart.py": "from shop.cart import total\n\n\ndef test_total():\n    assert total([1, 2]) == 3\n",
    "README.md": "# Shop\n\nSee [usage](docs/usage.md#使い方) and\n[setup](docs/setup.md).\n",
    "docs/usage.md": "# 使い方\n",
    ".gitignore": "build/\n*.log\n",
    ".env": "PASSWORD=hunter2\n",
}


@pytest.fixture
def router():
    return Catalog().router


@pytest.fixture
def git(tmp_path):
    def git(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *identity, *arguments], cwd=tmp_path / "project", check=True, capture_output=True)

    return git


@pytest.fixture
def project(write, git, tmp_path):
    """A git repository with a bug, a broken link and a committed secret."""
    write({f"project/{name}": text for name, text in PROJECT.items()})
    git("init", "--initial-branch=main")
    git("add", ".")
    git("commit", "--message=Start the shop")
    return tmp_path / "project"
