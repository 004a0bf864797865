import pytest


@pytest.fixture(params=["repo", "folder"])
def project(request):
    """The rules are the same with git and without."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def fates():
    """`fates(project, *arguments)` gives each path's language, or why it was not measured."""

    def scan(project, *arguments, **options):
        found = project.run("scan", "--format", "json", *arguments, **options).json
        omitted = {each["path"]: each["reason"] for each in found["left_out"]}
        omitted |= {each["path"]: f"skipped: {each['reason']}" for each in found["skipped"]}
        return {file["path"]: file["language"] for file in found["files"]} | omitted

    return scan
