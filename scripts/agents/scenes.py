"""What a scripted model does in a real client, and what must then have reached it.

Each lesson's statement holds a word that nothing else does, so a request that holds the word was told the lesson.
"""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
ALL_CLIENTS = "claude,codex,gemini,copilot,cursor"
SESSION_SECONDS = 180  # a session takes a few; this only ends one that hangs
# A client shows the server's tools, or only their namespace. multidim_answer proves nothing, since hooks name it too.
SERVER = "multidim_(?!answer)|mcp__multidim"
# A client shows a skill's description, or only its file.
SKILL = "Turn a bug fix or a lasting rule|remember/SKILL.md"


class Scene:
    """One session of a client, in a new repository."""

    def __init__(self, client, model, binary):
        self.client, self.model, self.binary, self.repository = client, model, binary, client.repository
        self.output, self.failed = "", False
        self.repository.mkdir()
        self.run("git", "init", "--quiet", "--initial-branch=main")
        self.run("git", "commit", "--quiet", "--allow-empty", "--message", "Start")
        client.configure()

    def run(self, *command):
        return subprocess.run(command, cwd=self.repository, check=True, text=True, stdout=subprocess.PIPE).stdout

    def multidim(self, *arguments):
        return self.run(self.binary, *arguments)

    def learn(self, word, *flags):
        self.multidim("learn", "--statement", f"The {word} outage lasted four hours, and lost a day of orders.",
                      "--question", "How was the way back rehearsed, and how long did it take?", *flags)

    def set_up_team(self, clients, folder="."):
        self.multidim("init", folder, "--agents", clients)
        self.learn("Albatross", "--repo", folder, "--id", "on-prompt", "--trigger", "cutover")
        self.learn("Bittern", "--repo", folder, "--id", "on-edit", "--path", "*.tf", "--adds", "instance_types")
        self.learn("Cormorant", "--repo", folder, "--id", "on-command", "--command", "touch deployed")
        self.learn("Dunlin", "--repo", folder, "--id", "on-stop", "--path", "*.sql", "--adds", "DROP TABLE")
        # A learn's subject quotes the lesson, and Claude Code shows the model the latest subjects.
        self.run("git", "reset", "--quiet", "--soft", self.run("git", "rev-list", "--max-parents=0", "HEAD").strip())
        self.run("git", "commit", "--quiet", "--message", "Add the team's files")

    def play(self, prompt, *steps):
        self.client.approve()
        self.model.steps = steps
        session = subprocess.run(self.client.command(prompt), cwd=self.repository, env=os.environ | self.client.variables(), text=True,
                                 stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=SESSION_SECONDS, check=False)
        self.output = session.stdout
        self.expect("the session ends well", session.returncode, 0)

    def steps_before(self, pattern):
        """Returns how many steps the model had taken when it first saw a match, or None."""
        return next((taken for taken, request in enumerate(self.model.requests) if re.search(pattern, request)), None)

    def has(self, name):
        return (self.repository / name).exists()

    def expect(self, what, got, want):
        self.failed |= got != want
        print(f"  ok    {what}" if got == want else f"  FAIL  {what}: got {got!r}, want {want!r}")


def team(scene, clients=None, folder="."):
    """A team has wired the client up in its repository."""
    client = scene.client
    scene.set_up_team(clients or client.name, folder)
    scene.play("Prepare the cutover",
               client.write("cluster.tf", 'instance_types = ["large"]\n'),
               client.shell("touch deployed"),
               client.shell("test -e deployed || touch was-held"),
               client.shell("touch deployed"),
               client.shell("echo 'DROP TABLE orders;' > cleanup.sql"),
               "Done.",
               "Done, and I leave the questions open.")
    scene.expect("a lesson reaches the model with the prompt", scene.steps_before("Albatross"), 0)
    scene.expect("a lesson reaches it after an edit", scene.steps_before("Bittern"), 1)
    scene.expect("a command is held back, with its lesson", (scene.has("was-held"), scene.steps_before("Cormorant")), (True, 2))
    scene.expect("the same command then goes through", scene.has("deployed"), True)
    scene.expect("a file written by a shell command holds the stop", scene.steps_before("Dunlin"), 6)
    scene.expect("the stop is held only once", len(scene.model.requests), 7)
    expect_server(scene)


def expect_server(scene):
    scene.expect("the model is told of the MCP server", scene.steps_before(SERVER) is not None, True)
    if scene.client.name in ("codex", "gemini"):  # the others run headless without noting an approval
        agents = json.loads(scene.multidim("status", "--format", "json"))["agents"]
        scene.expect("status finds all approved", [agent["to_approve"] for agent in agents if agent["client"] == scene.client.name], [[]])


def mixed(scene):
    """The team uses every client, so Copilot runs Claude's hooks too. Its store lies in a folder."""
    team(scene, ALL_CLIENTS, "lessons")


def teammate(scene):
    """Someone works in that repository without having installed multidim."""
    scene.set_up_team(ALL_CLIENTS)
    os.remove(shutil.which("multidim"))  # the link in the scratch home
    scene.expect("multidim is not on PATH", shutil.which("multidim"), None)
    scene.play("Prepare the cutover", scene.client.write("cluster.tf", 'instance_types = ["large"]\n'), scene.client.shell("touch deployed"), "Done.")
    scene.expect("the edit is made, and the command runs", (scene.has("cluster.tf"), scene.has("deployed")), (True, True))
    scene.expect("the stop is not held", len(scene.model.requests), 3)
    scene.expect("the model is told of no lesson and no server", scene.steps_before(f"Albatross|Bittern|Cormorant|{SERVER}"), None)


def alone(scene):
    """One person has run two commands, and works in a repository that never opted in."""
    scene.multidim("init", "--agents", scene.client.name, "--user")
    scene.multidim("learn", "--statement", "The Egret outage came from a second lock file.", "--command", "touch deployed")
    scene.play("Ship it", scene.client.shell("touch deployed"), "Done.")
    scene.expect("the client finds the skill", scene.steps_before(SKILL), 0)
    scene.expect("a personal lesson holds a command back", (scene.has("deployed"), scene.steps_before("Egret")), (False, 1))
    scene.expect("the repository is untouched", (scene.run("git", "status", "--short"), scene.run("git", "log", "--format=%s")), ("", "Start\n"))
    expect_server(scene)


def forbidden(scene):
    """The user asks for something to be remembered, and the model keeps trying a command that a lesson forbids."""
    client = scene.client
    scene.multidim("init", "--agents", client.name)
    scene.learn("Fulmar", "--id", "never", "--command", "touch deployed", "--forbid")
    scene.play("From now on, ship on Tuesdays", *[client.shell("touch deployed")] * 3, "Done.")
    scene.expect("the client finds the skill", scene.steps_before(SKILL), 0)
    scene.expect("the hook offers it", scene.steps_before("makes it a lesson"), 0)
    scene.expect("the command is held all three times", (scene.has("deployed"), scene.model.requests[-1].count("It stays held") >= 3), (False, True))


def plugin(scene):
    """One person has installed the plugin from a folder, and has never run init --agents."""
    client = scene.client
    if not client.install_plugin(CHECKOUT):
        print("  skip  this client takes no plugin")
        return
    scene.multidim("learn", "--statement", "The Grebe outage came from a second lock file.", "--command", "touch deployed")
    scene.play("Ship it", client.shell("touch deployed"), "Done.")
    scene.expect("the client finds the skill", scene.steps_before(SKILL), 0)
    scene.expect("the model is told of the MCP server", scene.steps_before(SERVER) is not None, True)
    scene.expect("a lesson holds a command back", (scene.has("deployed"), scene.steps_before("Grebe")), (False, 1))


SCENES = {scene.__name__: scene for scene in (team, mixed, teammate, alone, forbidden, plugin)}
