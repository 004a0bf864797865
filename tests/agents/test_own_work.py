"""The agent answers for its own work, and for nobody else's."""

import os
import subprocess
import time
from pathlib import Path

import pytest

from tests.agents.samples import NOTES, UNFIXED, tangled
from tests.samples import function


def test_work_that_is_committed_through_a_shell_is_judged(agent):
    agent.repo.commit("Tidy", {"src/notes.py": UNFIXED, "src/route.py": tangled()})
    agent.event("SessionStart", source="compact")
    reason = agent.stop()
    assert '"route"' in reason and agent.repo.fix[:8] in reason


def test_a_first_commit_is_judged(repo, converse):
    agent = converse(repo)
    agent.event("SessionStart", source="startup")
    repo.commit("Start", {"route.py": tangled()})
    assert '"route"' in agent.stop()


@pytest.mark.parametrize("commits", [False, True])
def test_the_persons_unfinished_work_is_not_the_agents(project, converse, commits):
    unfinished = UNFIXED + tangled("persons")
    project.write({"src/notes.py": unfinished, "src/new.py": tangled("untracked", 13)})
    agent = converse(project)
    agent.prompt()
    assert agent.edit("src/notes.py", unfinished + tangled("agents", 14)) == ""
    if commits:
        project.commit("All of it")
    reason = agent.stop()
    assert '"agents"' in reason
    assert not any(word in reason for word in ("persons", "untracked", "undoes"))


def test_what_the_person_does_between_turns_is_not_the_agents(agent):
    agent.edit("src/tax.py", function(salt=1))
    assert agent.stop() == ""
    agent.repo.commit("Mine", {"src/notes.py": UNFIXED})
    agent.repo.write({"src/tax.py": tangled()})
    agent.prompt()
    agent.edit("src/tax.py", tangled() + function())
    assert agent.stop() == ""


@pytest.mark.parametrize("commits", [False, True])
def test_the_work_of_an_interrupted_turn_is_judged_after_the_next(agent, commits):
    agent.edit("src/tax.py", tangled())
    if commits:
        agent.repo.commit("Route")
    agent.prompt()
    assert '"route"' in agent.stop()


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase", "--ff-only"])
def test_what_a_pull_brings_is_not_the_agents(project, clone, converse, how):
    local = clone(project)
    if how != "--ff-only":
        local.commit("The person's", {"src/persons.py": tangled("persons", 15)})
    agent = converse(local)
    agent.prompt()
    theirs = tangled("theirs") + "\n\n" + function()
    project.commit("Theirs", {"src/notes.py": UNFIXED, "src/tax.py": theirs})
    if how != "--ff-only":
        local.commit("Before the pull", {"src/early.py": tangled("early", 13)})
    local.git("pull", "--quiet", "--no-edit", how)
    assert agent.edit("src/notes.py", UNFIXED + "LIMIT = 1\n") == ""
    agent.edit("src/tax.py", theirs + tangled("late", 14))
    reason = agent.stop()
    assert '"late"' in reason and ('"early"' in reason) == (how != "--ff-only")
    assert not any(word in reason for word in ("theirs", "persons", "undoes"))
    agent.prompt()
    assert agent.stop() == ""


def test_a_fix_that_a_pull_brought_can_be_undone(repo, clone, converse):
    repo.commit("Start", {"notes.py": UNFIXED})
    agent = converse(clone(repo))
    agent.prompt()
    fix = repo.commit("Fix deleting another user's note", {"notes.py": NOTES})
    agent.repo.git("pull", "--quiet", "--ff-only")
    assert fix[:8] in agent.edit("notes.py", UNFIXED)
    assert fix[:8] in agent.stop()


def test_checking_out_an_old_commit_undoes_nothing(agent):
    agent.repo.git("checkout", "--quiet", "HEAD~1")
    assert agent.edit("src/notes.py", UNFIXED + "LIMIT = 1\n") == ""
    assert agent.stop() == ""


def test_amending_the_persons_commit_does_not_make_it_the_agents(project, converse):
    project.commit("Mine", {"src/route.py": tangled()})
    agent = converse(project)
    agent.prompt()
    project.write({"src/route.py": tangled() + tangled("agents", 14)})
    project.git("commit", "--quiet", "--all", "--amend", "--no-edit")
    reason = agent.stop()
    assert '"agents"' in reason and '"route"' not in reason


def test_the_hook_follows_the_agent_into_a_new_worktree(agent, converse, tmp_path, capsys):
    agent.repo.git("worktree", "add", "--quiet", tmp_path / "tree")
    moved = converse(type(agent.repo)(tmp_path / "tree", capsys))
    moved.repo.commit("Route", {"src/route.py": tangled()})
    assert "undoes" in moved.edit("src/notes.py", UNFIXED)
    assert '"route"' in agent.stop()


def test_a_worktree_that_the_person_added_between_turns_holds_their_work(agent, tmp_path):
    tree = tmp_path / "tree"
    agent.repo.git("worktree", "add", "--quiet", tree)
    (tree / "src/persons.py").write_text(tangled("persons"))
    agent.prompt()
    agent.edit("../tree/src/route.py", tangled("agents", 14))
    reason = agent.stop()
    assert '"agents"' in reason and "persons" not in reason


def test_what_another_conversation_edits_is_not_the_agents(agent, converse):
    other = converse(agent.repo, "two")
    other.prompt()
    other.edit("src/notes.py", UNFIXED + tangled("others"))
    agent.edit("src/tax.py", tangled("shared", 14))
    other.edit("src/tax.py", tangled("shared", 14) + "LIMIT = 1\n")
    reason = agent.stop()
    assert '"shared"' in reason and "others" not in reason and "undoes" not in reason
    assert '"others"' in other.stop()


def test_a_stash_of_the_persons_is_not_the_agents_but_its_own_is(project, converse):
    project.write({"src/notes.py": UNFIXED, "src/new.py": tangled("persons")})
    project.git("stash", "--include-untracked")
    agent = converse(project)
    agent.prompt()
    project.write({"src/tax.py": tangled("agents", 14)})
    for action in ("push", "pop", "pop"):
        project.git("stash", action)
    reason = agent.stop()
    assert '"agents"' in reason and "persons" not in reason and "undoes" not in reason


def test_a_committed_tangle_that_a_stash_brings_back_is_not_the_agents(project, converse):
    project.commit("Route", {"src/route.py": tangled(depth=16)})
    project.write({"src/route.py": tangled(depth=1)})
    agent = converse(project)
    agent.prompt()
    project.git("stash")
    agent.edit("src/route.py", tangled(depth=16) + "LIMIT = 1\n")
    assert agent.stop() == ""


def test_a_turn_whose_start_was_not_seen_is_judged_from_its_first_edit(project, converse):
    before = NOTES + tangled("persons")
    project.write({"src/notes.py": before})
    agent = converse(project)
    assert "did not see this turn begin" in agent.event("Stop")["systemMessage"]
    after = UNFIXED + tangled("persons")
    assert "undoes" in agent.edit("src/notes.py", after, tool_response={"originalFile": before})
    reason = agent.stop()
    assert "undoes" in reason and "persons" not in reason


@pytest.mark.parametrize("end", ["SessionEnd", "a day", "remove"])
def test_the_copy_of_unfinished_source_is_private_and_short_lived(project, converse, folder, end):
    def stored():
        return sum(path.stat().st_size for path in memory.rglob("*") if path.is_file())

    memory = Path(os.environ["DEFECTSCAN_CACHE_DIR"], "conversations")
    project.write({"src/keys.py": "KEY = 'k'\n" * 100, ".env": "KEY=k\n" * 10_000})
    status = project.git("status", "--porcelain", "--ignored")
    agent = converse(project)
    agent.prompt()
    assert 1000 < stored() < 10_000 and memory.stat().st_mode & 0o077 == 0
    assert project.git("status", "--porcelain", "--ignored") == status
    if end == "remove":
        project.run("agent", "remove", "claude")
    elif end == "a day":
        [conversation] = memory.iterdir()
        os.utime(conversation, (time.time() - 25 * 3600,) * 2)
        converse(folder, "two").prompt()
    else:
        agent.event(end, reason="other")
    assert stored() == 0


BRINGING = {
    "squash": ["merge --squash theirs"],
    "squash and tidy": ["merge --squash theirs", "commit -m Squashed", "branch -D theirs"],
    "pick": ["cherry-pick -n theirs~2 theirs~1 theirs"],
    "apply": ["stash apply"],
    "pop": ["stash pop"],
}


@pytest.mark.parametrize("how", BRINGING)
def test_what_is_brought_without_its_commit_is_not_the_agents(project, converse, how):
    """Since their work began, `main` has gained a tangle in one of its files."""
    tax = function() + "\n\nRATE = 1\nFLOOR = 2\n\n"
    project.commit("Rate", {"src/tax.py": tax})
    project.git("switch", "--quiet", "--create", "theirs")
    theirs = {"src/notes.py": UNFIXED, "src/tax.py": tax + tangled("theirs")}
    theirs["src/new.py"] = tangled("newer", 13)
    if how in ("apply", "pop"):
        project.write(theirs)
        project.git("stash", "--include-untracked")
    else:
        project.commit("Draft", {"src/tax.py": tax + tangled("draft")})
        project.commit("Tidy", {"src/notes.py": UNFIXED})
        project.commit("Finish", theirs)
    project.git("switch", "--quiet", "main")
    project.commit("Meanwhile", {"src/tax.py": tangled("mains", 15) + "\n\n" + tax})
    agent = converse(project)
    agent.prompt()
    for command in BRINGING[how]:
        project.git(*command.split())
    assert "undoes" not in agent.edit("src/notes.py", UNFIXED + "LIMIT = 1\n")
    agent.edit("src/new.py", theirs["src/new.py"].replace("f2()", "f2(1)"))
    assert agent.stop() == ""
    agent.prompt()
    assert agent.stop() == ""


def test_the_agent_answers_for_what_it_adds_to_a_squashed_branch(project, converse):
    project.git("switch", "--quiet", "--create", "theirs")
    project.commit("Theirs", {"src/notes.py": NOTES + tangled("theirs")})
    project.git("switch", "--quiet", "main")
    agent = converse(project)
    agent.prompt()
    project.git("merge", "--squash", "theirs")
    agent.edit("src/notes.py", UNFIXED + tangled("theirs") + tangled("agents", 14))
    reason = agent.stop()
    assert '"agents"' in reason and project.fix[:8] in reason and "theirs" not in reason


@pytest.mark.parametrize("more", ["", tangled("route", 14)])
def test_a_branch_that_was_not_brought_excuses_nothing(project, converse, more):
    project.git("switch", "--quiet", "--create", "theirs")
    project.commit("Theirs", {"src/notes.py": UNFIXED + more})
    project.git("switch", "--quiet", "main")
    agent = converse(project)
    agent.prompt()
    agent.edit("src/notes.py", UNFIXED)
    assert project.fix[:8] in agent.stop()


def test_the_agents_own_branch_stays_its_work_when_it_is_squashed(agent):
    agent.repo.git("switch", "--quiet", "--create", "own")
    agent.repo.commit("Route", {"src/route.py": tangled()})
    agent.repo.git("switch", "--quiet", "main")
    agent.repo.git("merge", "--squash", "own")
    agent.repo.git("branch", "--move", "own", "done")
    assert agent.stop().count('"route"') == 1


def test_a_commit_on_a_branch_that_the_agent_leaves_is_judged(project, converse):
    project.git("switch", "--quiet", "--create", "theirs")
    project.commit("Theirs", {"src/tax.py": tangled("theirs", 13)})
    project.git("switch", "--quiet", "main")
    project.write({"src/new.py": tangled("persons", 15)})
    agent = converse(project)
    agent.prompt()
    project.git("switch", "--quiet", "theirs")
    files = {"src/notes.py": UNFIXED, "src/tax.py": tangled("theirs", 13) + tangled("agents")}
    project.commit("Tidy", files)
    project.git("switch", "--quiet", "main")
    reason = agent.stop()
    assert '"agents"' in reason and project.fix[:8] in reason
    assert reason.count('On the branch "theirs"') == reason.count("theirs") == 2
    assert "persons" not in reason


@pytest.mark.parametrize("work", ["looks", "amends", "squashes", "mends"])
def test_a_branch_that_the_agent_leaves_no_worse_sends_nobody_back(project, converse, work):
    project.git("switch", "--quiet", "--create", "theirs")
    project.commit("Theirs", {"src/notes.py": UNFIXED, "src/tax.py": tangled("theirs")})
    project.git("switch", "--quiet", "main")
    agent = converse(project)
    agent.prompt()
    project.git(
        "switch", "--quiet", *(["theirs"] if work in ("looks", "amends") else ["-c", "own"])
    )
    if work == "amends":
        project.git("commit", "--quiet", "--amend", "--message", "Better words")
    elif work == "squashes":
        project.git("merge", "--squash", "theirs")
        project.commit("Squashed")
    elif work == "mends":
        project.commit("Route", {"src/route.py": tangled()})
        project.commit("Simpler", {"src/route.py": tangled(depth=2)})
    project.git("switch", "--quiet", "main")
    assert agent.stop() == ""


@pytest.mark.parametrize("keeps_the_fix", [False, True])
@pytest.mark.parametrize("how", ["merge", "merge --squash", "cherry-pick --no-commit"])
def test_the_agent_answers_for_a_fix_that_it_drops_in_a_conflict(
    project, converse, how, keeps_the_fix
):
    """Their older branch has edited the line above the fix. Its tangle is in a conflict too."""
    project.commit("Rate", {"src/tax.py": function() + "RATE = 1\n"})
    project.git("switch", "--quiet", "--create", "theirs", "HEAD~2")
    tax = function() + tangled("theirs")
    project.commit("Theirs", {"src/notes.py": UNFIXED.replace("find", "get"), "src/tax.py": tax})
    project.git("switch", "--quiet", "main")
    agent = converse(project)
    agent.prompt()
    command = ["git", *how.split(), "theirs"]
    said = subprocess.run(command, cwd=project.path, capture_output=True).stdout
    assert said.count(b"CONFLICT") == 2
    notes = (NOTES if keeps_the_fix else UNFIXED).replace("find", "get")
    project.write({"src/notes.py": notes, "src/tax.py": tax + "RATE = 1\n"})
    project.git("add", "--all")
    reason = agent.stop()
    assert (project.fix[:8] in reason, "theirs" in reason) == (not keeps_the_fix, False)


def test_the_leftover_branch_that_wrote_a_bug_does_not_excuse_its_return(repo, converse):
    start = "def is_over(total):\n    log(total)\n    return False\n"
    faulty = start.replace("    return", "    check(total > LIMIT)\n    return")
    repo.commit("Start", {"a.py": start})
    repo.git("switch", "--quiet", "--create", "squashed")
    repo.commit("Check", {"a.py": faulty})
    repo.git("switch", "--quiet", "main")
    repo.commit("Check (#1)", {"a.py": faulty})
    fix = repo.commit("Fix a crash at the bound", {"a.py": faulty.replace(">", ">=")})
    agent = converse(repo)
    agent.prompt()
    repo.commit("Tidy", {"a.py": faulty})
    assert fix[:8] in agent.stop()


def test_a_tangle_that_moves_out_of_an_unfinished_file_on_a_left_branch_is_old(project, converse):
    project.commit("Route", {"src/tax.py": tangled() + "RATE = 1\n"})
    project.write({"src/tax.py": tangled() + "RATE = 2\n"})
    agent = converse(project)
    agent.prompt()
    project.git("switch", "--quiet", "--create", "own")
    project.commit("Move", {"src/route.py": tangled(), "src/tax.py": "RATE = 2\n"})
    project.git("switch", "--quiet", "main")
    assert agent.stop() == ""
