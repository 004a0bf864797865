from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from defectscan.report.scan.html.treemap import SIDE, lay_out_folders

FOLDERS = st.lists(st.sampled_from(["a/", "b/", "c/"]), max_size=3).map("".join)
PROJECTS = st.lists(st.tuples(FOLDERS, st.integers(1, 5000)), min_size=1, max_size=30).map(
    lambda found: [(f"{folder}{n}.py", lines) for n, (folder, lines) in enumerate(found)]
)


def share(tile):
    return (tile.right - tile.left) * (tile.bottom - tile.top) / SIDE**2


@given(PROJECTS)
def test_each_file_has_one_tile_whose_area_is_its_share_of_the_lines(files):
    folders = lay_out_folders(files)
    shares, found = {0: 1.0}, []
    for index, folder in enumerate(folders):
        for tile in folder.tiles:
            if tile.item < 0:
                shares[-tile.item] = shares[index] * share(tile)
            else:
                assert files[tile.item][0].rpartition("/")[0] == folder.path[:-1]
                found.append((tile.item, shares[index] * share(tile)))
    total = sum(lines for _, lines in files)
    expected = [lines / total for _, lines in files]
    assert [area for _, area in sorted(found)] == pytest.approx(expected, abs=1e-3)


@given(PROJECTS)
def test_tiles_stay_inside_their_folder_and_never_overlap(files):
    for folder in lay_out_folders(files):
        assert all(0 <= edge <= SIDE for tile in folder.tiles for edge in tile[1:])
        for a, b in combinations(folder.tiles, 2):
            across = min(a.right, b.right) - max(a.left, b.left)
            down = min(a.bottom, b.bottom) - max(a.top, b.top)
            assert min(across, down) <= 1


def test_a_chain_of_folders_is_one_folder():
    files = [("app/src/main/java/A.java", 1), ("app/src/main/java/B.java", 1), ("app/c.py", 1)]
    assert [folder.path for folder in lay_out_folders(files)] == ["app/", "app/src/main/java/"]


def test_empty_files_and_deep_folders_have_tiles():
    files = [("d/" * depth + "empty.py", 0) for depth in range(1500)]
    assert sum(tile.item >= 0 for f in lay_out_folders(files) for tile in f.tiles) == 1500


def test_thousands_of_files_fill_one_folder():
    files = [(f"{n}.py", 1 + n % 90) for n in range(3000)]
    [folder] = lay_out_folders(files)
    total = sum(lines for _, lines in files)
    areas = [share(tile) for tile in sorted(folder.tiles)]
    assert areas == pytest.approx([lines / total for _, lines in files], abs=1e-5)
