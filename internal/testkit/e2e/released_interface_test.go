package e2e

import (
	"errors"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/greenproof/greenproof/internal/local/landed"
	"github.com/greenproof/greenproof/internal/local/live"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

func TestTheReleasedInterfaceIsStillThere(t *testing.T) {
	t.Parallel()
	offered := publicInterface(t)
	for promise := range strings.SplitSeq(strings.TrimSpace(released(t, "interface.txt")), "\n") {
		if !slices.Contains(offered, promise) {
			t.Errorf("gone: %s", promise)
		}
	}
}

var (
	listedCommand = regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`)
	listedFlag    = regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[\w-]+)`)
	listedRule    = regexp.MustCompile(`(?m)^([a-z-]+) `)
)

// publicInterface lists what users may rely on, one thing to a line.
func publicInterface(t *testing.T) []string {
	t.Helper()
	listed := func(pattern *regexp.Regexp, args ...string) (names []string) {
		for _, match := range pattern.FindAllStringSubmatch(invocation{}.run(t, args...).wantExit(t, 0).stdout, -1) {
			names = append(names, match[1])
		}
		return names
	}
	var lines []string
	add := func(kind string, names []string) {
		for _, name := range names {
			lines = append(lines, kind+" "+name)
		}
	}
	commands := listed(listedCommand, "--help")
	add("command", commands)
	add("flag", listed(listedFlag, "--help"))
	for _, command := range commands {
		add("flag "+command, listed(listedFlag, command, "--help"))
	}
	add("rule", listed(listedRule, "explain"))

	var action struct {
		Inputs, Outputs map[string]struct{ Default string }
	}
	manifest, err := os.ReadFile("../../../action.yml")
	if err := errors.Join(err, yaml.Unmarshal(manifest, &action)); err != nil {
		t.Fatal(err)
	}
	for _, name := range slices.Sorted(maps.Keys(action.Inputs)) {
		add("input "+name, []string{strconv.Quote(action.Inputs[name].Default)})
	}
	add("output", slices.Sorted(maps.Keys(action.Outputs)))

	add("policy", fields(reflect.TypeFor[policy.Policy](), "yaml", ""))
	add("report", fields(reflect.TypeFor[report.Report](), "json", ""))
	add("claims", fields(reflect.TypeFor[report.Claims](), "json", ""))
	add("backtest", fields(reflect.TypeFor[report.Backtest](), "json", ""))
	add("landed", fields(reflect.TypeFor[landed.Result](), "json", ""))
	add("live", fields(reflect.TypeFor[live.Result](), "json", ""))
	return lines
}

// fields lists the path and the kind of each value in a type, as a format's tags name them.
func fields(of reflect.Type, tag, path string) (lines []string) {
	switch of.Kind() {
	case reflect.Pointer:
		return fields(of.Elem(), tag, path)
	case reflect.Slice, reflect.Map:
		return fields(of.Elem(), tag, path+"[]")
	case reflect.Struct:
		for field := range of.Fields() {
			switch name, _, _ := strings.Cut(field.Tag.Get(tag), ","); {
			case name != "" && name != "-":
				lines = append(lines, fields(field.Type, tag, path+"."+name)...)
			case name == "" && field.Anonymous:
				lines = append(lines, fields(field.Type, tag, path)...)
			}
		}
	default:
	}
	if len(lines) == 0 {
		return []string{path + " " + of.Kind().String()}
	}
	return lines
}
