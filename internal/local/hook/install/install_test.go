package install

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"

	"github.com/greenproof/greenproof/internal/local/hook/agent"
	"github.com/greenproof/greenproof/internal/testkit/gittest"
)

// installInto returns the settings file after Hooks, and checks that a second run leaves it alone.
func installInto(t *testing.T, a *agent.Agent, before string) (string, error) {
	t.Helper()
	repo := gittest.New(t, gittest.Files{a.Settings.Path: before})
	read := func() string {
		content, err := os.ReadFile(repo.Path(a.Settings.Path))
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	if _, err := Hooks(repo.Dir, a); err != nil {
		return read(), err
	}
	after := read()
	if again, err := Hooks(repo.Dir, a); err != nil || again.Outcome != Kept || read() != after {
		t.Errorf("a second run gave %v, %v and:\n%s", again, err, read())
	}
	if wanting := Wanting(repo.Dir); len(wanting) > 0 {
		t.Errorf("%s is still offered", wanting[0].Name)
	}
	return after, nil
}

// holdsInOrder reports whether whole is part with insertions.
func holdsInOrder(whole, part string) bool {
	for _, r := range part {
		var found bool
		if _, whole, found = strings.Cut(whole, string(r)); !found {
			return false
		}
	}
	return true
}

func TestOnlyAdds(t *testing.T) {
	t.Parallel()
	const own = `{"hooks": [{"type": "command", "command": "make lint && echo <ok>"}]}`
	for name, before := range map[string]string{
		"empty":       "",
		"one line":    `{"z":1e400,"a":12345678901234567890,"é":"\u00e9"}`,
		"other hooks": "{\n\t\"hooks\": {\n\t\t\"Stop\": [" + own + "],\n\t\t\"AfterAgent\": [" + own + "]\n\t}\n}\n",
		"comments":    "// Ours.\n{\n  \"a\": 1, // Why.\n  /* More. */\n  \"hooks\": { // None yet.\n  }\n} // End.",
		"last comma":  "{\n  \"a\": [1,],\n}\n",
		"twice":       `{"hooks": {}, "hooks": {"stop": []}}`,
	} {
		for _, a := range agent.All {
			after, err := installInto(t, a, before)
			if err != nil || !holdsInOrder(after, before) {
				t.Errorf("%s, %s: %v:\n%s", name, a.Name, err, after)
			}
			if json.Valid([]byte(before)) && !json.Valid([]byte(after)) {
				t.Errorf("%s, %s: no longer plain JSON:\n%s", name, a.Name, after)
			}
			var settings struct{ Hooks map[string]json.RawMessage }
			standard, _ := hujson.Standardize([]byte(after))
			if err := json.Unmarshal(standard, &settings); err != nil {
				t.Fatal(err)
			}
			for _, hook := range a.Settings.Hooks {
				if !strings.Contains(string(settings.Hooks[hook.Event]), "greenproof hook") {
					t.Errorf("%s, %s: %s lacks the hook:\n%s", name, a.Name, hook.Event, after)
				}
			}
		}
	}
}

func TestReadsAFileHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	const clean = "{\n    \"env\": {\"NAME\": \"Zoë\"}\n}\n"
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	want, _ := installInto(t, agent.All[0], clean)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(clean))
	for before, want := range map[string]string{
		"\uFEFF" + clean: want, strings.ReplaceAll(clean, "ë", "\xeb"): want, crlf(clean): crlf(want), utf16: crlf(want),
	} {
		if got, err := installInto(t, agent.All[0], before); got != want {
			t.Errorf("%q: %v:\n%s", before, err, cmp.Diff(want, got))
		}
	}
}

func TestKeepsTheUsersOwnWayOfCallingTheHook(t *testing.T) {
	t.Parallel()
	const command = "bin/greenproof hook --evidence out"
	after, _ := installInto(t, agent.All[0], `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "`+command+`"}]}]}}`)
	if want := len(agent.All[0].Settings.Hooks); strings.Count(after, command) != want || strings.Count(after, "greenproof") != want {
		t.Errorf("want the command once for each event:\n%s", after)
	}
}

func TestLeavesABrokenFileAlone(t *testing.T) {
	t.Parallel()
	for before, want := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}":       "line 3",
		"[]":                           "one JSON object",
		"{\n\"hooks\": []}":            `line 2: "hooks" must be written as {}`,
		`{"hooks": {"Stop": "check"}}`: `line 1: "Stop" must be written as []`,
	} {
		if after, err := installInto(t, agent.All[0], before); err == nil || !strings.Contains(err.Error(), want) || after != before {
			t.Errorf("%q: got %v and %q", before, err, after)
		}
	}
}

func TestFollowsALinkOnlyWithinTheRepository(t *testing.T) {
	t.Parallel()
	claude, elsewhere := agent.All[0], t.TempDir()
	repo := gittest.New(t, gittest.Files{"shared.json": "{}", ".claude/notes": ""})
	repo.Link(".claude/settings.json", "../shared.json")
	_, err := Hooks(repo.Dir, claude)
	if shared, _ := os.ReadFile(repo.Path("shared.json")); err != nil || !strings.Contains(string(shared), "greenproof hook") {
		t.Errorf("got %v and %s", err, shared)
	}
	repo = gittest.New(t, gittest.Files{"a": ""})
	repo.Link(".claude", elsewhere)
	_, err = Hooks(repo.Dir, claude)
	if written, _ := os.ReadDir(elsewhere); err == nil || len(written) > 0 {
		t.Errorf("got %v, and wrote %v", err, written)
	}
}
