"""The main tests of the HTML report once more, in Firefox."""

# pytest collects the tests and the fixture that this module imports.
# ruff: noqa: F401

import pytest

from tests.report.browsing import launched
from tests.report.test_html import (
    page,
    test_a_heading_sorts_and_a_second_click_reverses,
    test_names_and_subjects_stay_text_and_the_source_stays_out,
    test_search_finds_paths_and_functions,
    test_the_keyboard_alone_zooms_opens_searches_and_sorts,
    test_the_page_opens_on_the_riskiest_file,
    test_zooming_narrows_the_table_and_there_are_ways_back,
)
from tests.report.test_html_figures import (
    test_the_map_the_table_and_the_panel_all_follow_the_switch,
)
from tests.report.test_html_place import (
    test_on_a_phone_a_link_to_a_function_shows_it,
    test_on_a_phone_the_focused_row_stays_below_the_heading,
    test_one_escape_closes_the_panel_after_six_rows,
    test_the_chosen_theme_outlives_a_reload_and_stays_out_of_the_address,
)
from tests.report.test_html_views import (
    test_escape_undoes_each_click_and_never_leaves_the_report,
    test_the_address_holds_the_whole_view,
    test_the_map_zooms_into_the_functions_of_a_file,
)


@pytest.fixture(scope="module")
def browser():
    # This channel drives a stock Firefox by WebDriver BiDi. The default one needs a patched build.
    with launched("firefox", "firefox-esr", "firefox", channel="moz-firefox") as made:
        yield made
