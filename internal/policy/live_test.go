package policy_test

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/policy"
)

const livePolicy = `live:
  classes:
    - name: persistence
      paths: "store/**"
      scenarios:
        - save
  scenarios:
    - name: save
      datastore: app where
      scratch: "*_scratch"
      read: app list
      drive: app add
      restart: app restart
      cleanup: app drop
      timeout: 30s
      backends:
        - {name: file, env: {STORE: file}}
        - {name: sql, env: {STORE: sql}}
`

func parseLive(old, replacement string) (policy.Policy, error) {
	return policy.Parse("p.yml", []byte(strings.Replace(livePolicy, old, replacement, 1)), nil)
}

func TestLiveFaultsNameTheirLine(t *testing.T) {
	t.Parallel()
	for _, test := range [][3]string{
		{"- save", "- safe", `line 6: live.classes: unknown scenario "safe"; the nearest is "save"`},
		{`"store/**"`, "[]", "line 3: live.classes: \"persistence\" needs at least one path"},
		{`"store/**"`, "store/", "line 4: live.classes.paths"},
		{"name: save", "name: --all", "line 8: live.scenarios: \"--all\" is no name"},
		{"read: app list", "read:", `line 8: live.scenarios needs "read"`},
		{"30s", "30", "line 15: live.scenarios.timeout"},
		{"30s", "0s", "line 15: live.scenarios.timeout"},
		{"name: sql", "name: file", `line 18: live.scenarios.backends: the name "file" is used twice`},
		{"STORE: sql", "GREENPROOF_MARKER: x", "line 18: live.scenarios.backends: \"GREENPROOF_MARKER\""},
	} {
		if _, err := parseLive(test[0], test[1]); err == nil || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("%s: got %v, want %s", test[1], err, test[2])
		}
	}
}

func TestScratchMustNameADatastore(t *testing.T) {
	t.Parallel()
	for glob, valid := range map[string]bool{
		"*": false, "**": false, "/*": false, "*/*": false, "*e*": false, "*://*": false, "postgres://*": false,
		"postgres*": false, "*.db": false, "sqlite:///*.sqlite3": false,
		"/tmp/*": true, "*_test": true, "postgres://*/app_ci": true, "*/scratch.db": true, "redis://localhost/9": true,
	} {
		if _, err := parseLive("*_scratch", glob); (err == nil) != valid || !valid && !strings.Contains(err.Error(), "line 10") {
			t.Errorf("%s: %v", glob, err)
		}
	}
	if scratch := policy.Scratch("/tmp/*"); !scratch.Matches("/tmp/a..b/db") || scratch.Matches("/tmp/../srv/db") {
		t.Error("want a path inside the folder to match, and none that leaves it")
	}
}

func TestDigestFollowsWhatATrialProves(t *testing.T) {
	t.Parallel()
	digest := func(old, replacement string) string {
		p, err := parseLive(old, replacement)
		if err != nil {
			t.Fatal(err)
		}
		return p.Live.Trials("save")[0].Digest()
	}
	for _, test := range []struct {
		old, replacement string
		same             bool
	}{
		{"30s", "5m", true},
		{"STORE: sql", "STORE: other", true},
		{"app add", "'app add' # a comment", true},
		{"restart: app restart", "restart:", false},
		{"restart: app restart", "start: app restart", false},
		{"app list", "app list --cached", false},
		{"app add", "echo", false},
		{"app where", "echo a_scratch", false},
		{"STORE: file", "STORE: memory", false},
	} {
		if same := digest(test.old, test.replacement) == digest("", ""); same != test.same {
			t.Errorf("%s: same digest: %v", test.replacement, same)
		}
	}
}
