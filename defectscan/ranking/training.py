"""`train`: fit the method to a project, and then the weights that join it with the history."""

from contextlib import suppress

import msgspec

from defectscan.errors import UserError
from defectscan.learn.train import Material, TrainOptions, material_at, read_material, train_method
from defectscan.model.outcomes import Training
from defectscan.model.scoring import Model
from defectscan.model.store import bundled_model, choose_model, save_model
from defectscan.pipeline.project import Project
from defectscan.pipeline.stored import editing_stored, sparse_note, stored_path
from defectscan.ranking.evidence import Evidence, gather_evidence
from defectscan.ranking.fit import Year
from defectscan.ranking.snapshots import yearly_snapshots
from defectscan.ranking.state import Inputs, read_inputs
from defectscan.ranking.training_result import Trained, top_changes
from defectscan.ranking.tuning import YEARS, Tuning, compare_on, tune
from defectscan.ranking.weights import bundled_weights
from defectscan.records import Progress, no_progress
from defectscan.storage import MODEL_FILE


def train(project: Project, options: TrainOptions, progress: Progress = no_progress) -> Trained:
    """Train, and store the model unless it is clearly worse."""
    stored_path(project, MODEL_FILE)
    material = read_material(project, options)
    inputs = read_inputs(project, progress)
    training, tuning, after = _fit(project, inputs, material, options, progress)
    notes = [*inputs.notes, *training.model.notes]
    changes = []
    if training.is_accepted:
        before = gather_evidence(inputs.survey.files, _model_in_use(project), inputs.history)
        changes = top_changes(before, after)
        with editing_stored(project, MODEL_FILE) as old:
            save_model(training.model, project.root / MODEL_FILE, old.data)
        notes += filter(None, [sparse_note(project)])
    trained = Trained.of(training, tuning, changes)
    trained.notes = notes
    return trained


def train_for_scan(
    project: Project, inputs: Inputs, options: TrainOptions, progress: Progress = no_progress
) -> Model:
    """The model that `train` would leave in use. Nothing is stored."""
    material = material_at(project, options, progress)
    training = _fit(project, inputs, material, options, progress)[0]
    if training.is_accepted:
        return training.model
    tree = project.tree if project.is_past else project.work_tree
    old = choose_model(tree.read_project_file, options.method)
    note = "On your labels the new model is clearly worse than the bundled one, so it is not used."
    return old._replace(notes=(*training.model.notes, note, *old.notes))


def _fit(
    project: Project, inputs: Inputs, material: Material, options: TrainOptions, progress: Progress
) -> tuple[Training, Tuning, Evidence]:
    training = train_method(project, inputs.survey, material, options, progress)
    model = training.model
    now = gather_evidence(inputs.survey.files, model, inputs.history)
    # The trained method has seen labels from these years, and would seem to have foretold them.
    untrained = bundled_model(model.manifest.method)
    snapshots = list(yearly_snapshots(project, YEARS, progress)) if inputs.history else []
    years = [Year(project.root.name, each.evidence(untrained), each.outcome) for each in snapshots]
    tuning = tune(bundled_weights(), years, now, training)
    if years and model.manifest.rows.labelled:
        # Labels may know how that year went, so a gain means nothing. A loss all the same is real.
        then = snapshots[0].evidence(model)._replace(joining=tuning.joining)
        if (test := compare_on(years[0], then, bundled_weights())) and test.is_clearly_worse:
            tuning = tuning._replace(loss_from_labels=test)
    manifest = msgspec.structs.replace(model.manifest, joining=tuning.joining)
    joined = training._replace(model=model._replace(manifest=manifest))
    return joined, tuning, now._replace(joining=tuning.joining)


def _model_in_use(project: Project) -> Model:
    # `train` is also the way to replace a damaged model.
    with suppress(UserError):
        return choose_model(project.tree.read_project_file)
    return bundled_model()
