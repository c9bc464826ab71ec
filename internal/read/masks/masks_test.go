package masks

import "testing"

func afterHeader(lines ...string) *Restorer {
	var r Restorer
	for _, line := range lines {
		r.Frame([]byte(line))
	}
	return &r
}

const maskedGroup, maskedShell = "##***group***Run x", "shell: bash -e ***0***"

func TestOutput(t *testing.T) {
	t.Parallel()
	for masked, want := range map[string]string{
		"a.py::t***x*** PASSED  *** 50%***":                "a.py::t[x] PASSED  [ 50%]",
		"a.py::t***a***b*** PASSED ***100%***":             "a.py::t***a[b] PASSED [100%]",
		"***  FAILED  *** Cart.Adds":                       "[  FAILED  ] Cart.Adds",
		"***info*** - adds *** FAILED ***":                 "[info] - adds *** FAILED ***",
		"make: *** ***Makefile:3: test*** Error 1":         "make: *** [Makefile:3: test] Error 1",
		"1/2 Test #1: adds ....***Failed  0.01 sec":        "1/2 Test #1: adds ....***Failed  0.01 sec",
		"ok 1 - cart ***":                                  "ok 1 - cart {",
		`***"a":"x ***y***","b":***1,2***,"c":***"d":1***`: `{"a":"x [y]","b":[1,2],"c":{"d":1}}`,
		`api: ***"a":***,"b":***"c":***"x"***,"d":1***`:    `api: {"a":null,"b":{"c":["x"],"d":1}}`,
	} {
		if got := afterHeader(maskedGroup, maskedShell).Output([]byte(masked)); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestStarsStayWhereNoSecretHidesMarks(t *testing.T) {
	t.Parallel()
	r := afterHeader("##[group]Run x", "shell: bash -e {0}")
	for _, line := range []string{"  ✓ renders ***bold***", "postgres://***:***@db", "token: ***", "*** 1 TEST FAILED ***", `{"token":"***"}`} {
		if got := r.Output([]byte(line)); string(got) != line || r.Hidden() != "" {
			t.Errorf("%s became %s, and %q are hidden", line, got, r.Hidden())
		}
	}
}

func TestAMaskThatIsAddedInTheMiddleOfAStep(t *testing.T) {
	t.Parallel()
	for masked, want := range map[string]string{
		"FAIL\tapp ***build failed***": "FAIL\tapp [build failed]",
		`***"Action":"fail"***`:        `{"Action":"fail"}`,
		"a.py ..F  *** 50%***":         "a.py ..F  [ 50%]",
	} {
		if got := new(Restorer).Output([]byte(masked)); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzRestore(f *testing.F) {
	f.Add(maskedGroup, `***"a":***1***,"b":"***x***"***`)
	f.Add(maskedShell, "if *** -f $***A*** ***; then x || *** y; ***; fi\x1b***0m")
	f.Fuzz(func(t *testing.T, header, line string) {
		r := afterHeader(header)
		r.Script(line)
		if got := r.Output(r.Frame([]byte(line))); !Holds([]byte(line)) && string(got) != line {
			t.Errorf("%q has no mask, but became %q", line, got)
		}
	})
}
