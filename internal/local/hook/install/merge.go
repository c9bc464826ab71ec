package install

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/local/hook/agent"
)

const (
	hookCommand = "greenproof hook"
	// alwaysSucceeds means the same to a POSIX shell and to PowerShell.
	alwaysSucceeds = "; exit 0"
)

// callsHook matches a command that runs the hook, by any path and with any flags.
var callsHook = lazyre.New(`\bgreenproof(?:\.exe|@[\w.+-]+)?["']?\s+hook\b`)

// merge adds an entry for each event that does not call the hook yet.
func merge(content []byte, settings agent.Settings) (*document, error) {
	file, err := parse(content)
	if err != nil {
		return nil, err
	}
	if settings.Version != 0 && member(&file.Value, "version") == nil {
		file.add(&file.Value, 0, "version", settings.Version)
	}
	hooks, err := file.container(&file.Value, 0, "hooks", struct{}{})
	if err != nil {
		return nil, err
	}
	// A path or an --evidence that the user chose for one event must hold for all.
	command := strings.TrimSuffix(cmp.Or(commandIn(hooks), hookCommand), alwaysSucceeds)
	for _, hook := range settings.Hooks {
		entries, err := file.container(hooks, 1, hook.Event, []any{})
		switch {
		case err != nil:
			return nil, err
		case commandIn(entries) != "":
		case hook.MustSucceed:
			file.add(entries, 2, "", settings.Entry(hook.Matcher, command+alwaysSucceeds))
		default:
			file.add(entries, 2, "", settings.Entry(hook.Matcher, command))
		}
	}
	return file, nil
}

// commandIn returns the first command below the value that calls the hook, or "".
func commandIn(value *hujson.Value) string {
	for inner := range value.All() {
		for _, key := range []string{"command", "bash", "powershell"} {
			if command := literal(member(inner, key)); callsHook.MatchString(command) && !strings.Contains(command, "--plain") {
				return command
			}
		}
	}
	return ""
}

// container returns the member with this name, which it adds if need be. It must be of the same kind as empty.
func (d *document) container(object *hujson.Value, depth int, name string, empty any) (*hujson.Value, error) {
	if member(object, name) == nil {
		d.add(object, depth, name, empty)
	}
	found, want := member(object, name), d.encode(empty, 0).Value
	switch found.Value.Kind() {
	case want.Kind():
	case 'n':
		found.Value = want
	default:
		line := 1 + bytes.Count(d.source[:found.StartOffset], []byte("\n"))
		return nil, fmt.Errorf("line %d: %q must be written as %s with its items inside", line, name, hujson.Value{Value: want})
	}
	return found, nil
}

func (d *document) switchedOff() bool { return literal(member(&d.Value, "disableAllHooks")) == "true" }
