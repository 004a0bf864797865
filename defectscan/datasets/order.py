"""One order for a table's columns, whichever way it was saved."""

from defectscan.datasets.dataset import Dataset
from defectscan.datasets.nasa import nasa_name
from defectscan.features import FEATURE_NAMES

_MDP_ORDER = """LOC_BLANK BRANCH_COUNT CALL_PAIRS LOC_CODE_AND_COMMENT LOC_COMMENTS CONDITION_COUNT
    CYCLOMATIC_COMPLEXITY CYCLOMATIC_DENSITY DECISION_COUNT DECISION_DENSITY DESIGN_COMPLEXITY
    DESIGN_DENSITY EDGE_COUNT ESSENTIAL_COMPLEXITY ESSENTIAL_DENSITY LOC_EXECUTABLE PARAMETER_COUNT
    GLOBAL_DATA_COMPLEXITY GLOBAL_DATA_DENSITY HALSTEAD_CONTENT HALSTEAD_DIFFICULTY HALSTEAD_EFFORT
    HALSTEAD_ERROR_EST HALSTEAD_LENGTH HALSTEAD_LEVEL HALSTEAD_PROG_TIME HALSTEAD_VOLUME
    MAINTENANCE_SEVERITY MODIFIED_CONDITION_COUNT MULTIPLE_CONDITION_COUNT NODE_COUNT
    NORMALIZED_CYLOMATIC_COMPLEXITY NUM_OPERANDS NUM_OPERATORS NUM_UNIQUE_OPERANDS
    NUM_UNIQUE_OPERATORS NUMBER_OF_LINES PATHOLOGICAL_COMPLEXITY PERCENT_COMMENTS
    LOC_TOTAL""".split()


def in_usual_order(dataset: Dataset) -> Dataset:
    """The columns in an order that their names alone decide: NASA's, and then the alphabet's.

    A seed picks columns by their place, so a table's own order would change a forest's scores.
    """
    names = dataset.feature_names
    if dataset.export == "MDP":
        usual, known_as = _MDP_ORDER, [name.upper() for name in names]
    else:
        usual, known_as = list(FEATURE_NAMES), [nasa_name(name) or name for name in names]
    # PC1, which alone spells a name so, has two columns the other way round.
    if "iv(G)" in names and "lOBlank" in usual:
        usual.insert(usual.index("lOBlank"), usual.pop(usual.index("locCodeAndComment")))
    ranks = [usual.index(name) if name in usual else len(usual) for name in known_as]
    order = sorted(range(len(names)), key=lambda column: (ranks[column], names[column]))
    return dataset._replace(
        feature_names=tuple(names[column] for column in order), features=dataset.features[:, order]
    )
