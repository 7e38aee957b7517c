"""How each coding agent is installed, pointed at the scripted model, and started without a terminal."""
import json
import os
import subprocess
from pathlib import Path

from model import ToolCall

KEY = "made-up-key"


def append(name, text):
    """Adds to a file in the scratch home."""
    path = Path.home() / name
    path.parent.mkdir(exist_ok=True)
    with path.open("a") as file:
        file.write(text)


class Client:
    """A client in a scratch home. `write` and `shell` give the tool calls that its model would make."""

    def __init__(self, installed, repository, url):
        self.modules, self.repository, self.url = installed / self.name / "node_modules", repository, url

    def configure(self):
        """Writes the settings that a user has before multidim is set up."""

    def approve(self):
        """Does what the user does in the client once multidim is set up."""

    # The word after `plugin` that installs one, if the client can.
    plugin_verb: str | None = "install"

    def install_plugin(self, folder: Path) -> bool:
        """Installs the plugin of the marketplace in a folder, and returns whether the client takes plugins."""
        if not self.plugin_verb:
            return False
        for words in (["marketplace", "add", folder], [self.plugin_verb, "multidim@multidim"]):
            subprocess.run([self.command("")[0], "plugin", *words], cwd=self.repository, env=os.environ | self.variables(),
                           check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        return True


class Claude(Client):
    name, package, version = "claude", "@anthropic-ai/claude-code", "2.1.358"

    def command(self, prompt):
        program = self.modules / "@anthropic-ai/claude-code-linux-x64/claude"
        return [program, "-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", "Bash"]

    def variables(self):
        return {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}

    def write(self, path, text):
        return ToolCall("Write", {"file_path": str(self.repository / path), "content": text})

    def shell(self, command):
        return ToolCall("Bash", {"command": command})


class Codex(Client):
    name, package, version = "codex", "@openai/codex", "0.177.3"
    plugin_verb = "add"

    def program(self):
        return self.modules / "@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex"

    def configure(self):
        append(".codex/config.toml", f"""model = "gpt-5.5"
model_provider = "scripted"

[model_providers.scripted]
name = "scripted"
base_url = "{self.url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects."{self.repository}"]
trust_level = "trusted"
""")

    def approve(self):
        """Notes each hook's hash in the scratch settings, as /hooks does."""
        calls = [("initialize", {"clientInfo": {"name": "test", "version": "0"}}), ("hooks/list", {"cwds": [str(self.repository)]})]
        with subprocess.Popen([self.program(), "app-server"], cwd=self.repository, text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            for number, (method, params) in enumerate(calls):
                print(json.dumps({"id": number, "method": method, "params": params}), file=server.stdin, flush=True)
                reply = next(message for message in map(json.loads, server.stdout) if message.get("id") == number)
            server.terminate()
        for hook in reply["result"]["data"][0]["hooks"]:
            of_hook, _, of_plugin = hook["currentHash"].partition("/")
            append(".codex/config.toml", f'\n[hooks.state.{json.dumps(hook["key"])}]\ntrusted_hash = "{of_hook}"\n')
            if of_plugin:
                append(".codex/config.toml", f'trusted_content_hash = "{of_plugin}"\n')

    def command(self, prompt):
        return [self.program(), "exec", "-s", "workspace-write", prompt]

    def variables(self):
        return {"SCRIPTED_KEY": KEY}

    def write(self, path, text):
        lines = "".join(f"+{line}\n" for line in text.splitlines())
        return ToolCall("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\n")

    def shell(self, command):
        return ToolCall("exec_command", {"cmd": command})


class Gemini(Client):
    name, package, version = "gemini", "@google/gemini-cli", "0.72.0"
    plugin_verb = None

    def configure(self):
        append(".gemini/settings.json", json.dumps({"security": {"auth": {"selectedType": "gemini-api-key"}},
                                                    "privacy": {"usageStatisticsEnabled": False}, "general": {"enableAutoUpdate": False}}))

    def approve(self):
        append(".gemini/trustedFolders.json", json.dumps({str(self.repository): "TRUST_FOLDER"}))

    def command(self, prompt):
        return ["node", self.modules / "@google/gemini-cli/bundle/gemini.js", "-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", prompt]

    def variables(self):
        return {"GOOGLE_GEMINI_BASE_URL": self.url, "GEMINI_API_KEY": KEY}

    def write(self, path, text):
        return ToolCall("write_file", {"file_path": path, "content": text})

    def shell(self, command):
        return ToolCall("run_shell_command", {"command": command})


class Copilot(Client):
    name, package, version = "copilot", "@github/copilot", "1.0.102"

    def command(self, prompt):
        return [self.modules / "@github/copilot-linux-x64/copilot", "-p", prompt]

    def variables(self):
        return {"COPILOT_OFFLINE": "true", "COPILOT_ALLOW_ALL": "true", "COPILOT_MODEL": "scripted",
                "COPILOT_PROVIDER_BASE_URL": self.url + "/v1", "COPILOT_PROVIDER_API_KEY": KEY}

    def write(self, path, text):
        return ToolCall("create", {"path": str(self.repository / path), "file_text": text})

    def shell(self, command):
        return ToolCall("bash", {"command": command, "description": "run"})


CLIENTS = {client.name: client for client in (Claude, Codex, Gemini, Copilot)}
