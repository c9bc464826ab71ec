package read

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
)

const (
	greenXML    = `<testsuite name="s" tests="1"><testcase classname="c" name="a"/></testsuite>`
	redXML      = `<testsuite name="s" tests="1"><testcase classname="c" name="b"><failure/></testcase></testsuite>`
	coverageXML = `<?xml version="1.0"?><coverage line-rate="1"></coverage>`
	greenLog    = "=== test session starts ===\ncollected 3 items\n\n=== 3 passed in 0.12s ===\n"
	image       = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01\x00\x00\x00\x01"
)

type files map[string]string

func must(errs ...error) {
	for _, err := range errs {
		if err != nil {
			panic(err)
		}
	}
}

func put(w io.Writer, content string) error {
	_, err := io.WriteString(w, content)
	return err
}

func (f files) zip() string { return f.zipBy(zip.Deflate) }

func (f files) zipBy(method uint16) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		must(err, put(w, f[name]))
	}
	must(archive.Close())
	return out.String()
}

func (f files) tar() string {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		must(archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(f[name]))}), put(archive, f[name]))
	}
	must(archive.Close())
	return out.String()
}

func gzipped(content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(put(w, content), w.Close())
	return out.String()
}

// sources lists the files that gave results, and the problems.
func sources(set evidence.Set) string {
	var found []string
	for _, e := range set.Executions {
		found = append(found, e.Origin.File)
	}
	kinds := []string{"malformed", "unavailable", "over limit", "unread"}
	for _, p := range set.Problems {
		found = append(found, fmt.Sprintf("%s %s: %s", kinds[p.Kind], p.Origin.File, p.Detail))
	}
	return strings.Join(found, "; ")
}

func wantSources(t *testing.T, name string, set evidence.Set, want string) {
	t.Helper()
	prefix, open := strings.CutSuffix(want, "…")
	if got := sources(set); got != want && (!open || !strings.HasPrefix(got, prefix)) {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

func TestANamedFileIsReadOrRefused(t *testing.T) {
	t.Parallel()
	packed := files{"junit.xml": greenXML}.zip()
	for name, c := range map[string]struct{ content, want string }{
		"report.log":  {greenXML, "report.log"},
		"output":      {greenLog, "output"},
		"output.json": {greenLog, "output.json"},
		"log.gz":      {gzipped(greenLog), "log.gz"},
		"packed":      {packed, "packed/junit.xml"},
		"a.tgz":       {gzipped(files{"./r/junit.xml": greenXML}.tar()), "a.tgz/r/junit.xml"},
		"build.log":   {"compiled\n", ""},
		"empty.log":   {" \n", "malformed empty.log: the file is empty"},
		"other.xml":   {coverageXML, "malformed other.xml: it is not a JUnit report…"},
		"text.xml":    {"Not Found", "malformed text.xml: it is not a JUnit report…"},
		"cut.xml":     {greenXML[:30], "malformed cut.xml…"},
		"other.json":  {`{"name": "x"}`, "malformed other.json: it is not a whole jest…"},
		"other":       {"{\n  \"name\": 1\n}\n", "malformed other: it is not a whole jest…"},
		"fenced.json": {"```json\n{}\n```\n", "malformed fenced.json: it is not a whole jest…"},
		"shot.png":    {image, "malformed shot.png: it holds binary data…"},
		"text.zip":    {"Not Found", "malformed text.zip: it is not a zip archive"},
		"cut.zip":     {packed[:len(packed)-9], "malformed cut.zip: the archive is broken…"},
		"cut.gz":      {gzipped(greenLog)[:len(gzipped(greenLog))-4], "cut.gz; malformed cut.gz: it is cut off"},
	} {
		wantSources(t, name, File(evidence.Origin{File: name}, strings.NewReader(c.content)), c.want)
	}
}

func artifact(content string) evidence.Set {
	return Scope{}.Artifact(evidence.Origin{File: "a"}, strings.NewReader(content), int64(len(content)))
}

func TestArtifact(t *testing.T) {
	t.Parallel()
	jobLog := "2026-10-25T13:39:43.1785672Z " + strings.ReplaceAll(greenLog, "\n", "\n2026-10-25T13:39:43.1785672Z ")
	noise := make([]byte, 5<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for name, c := range map[string]struct{ content, want string }{
		"not zipped":      {greenXML, "a"},
		"an image":        {image, ""},
		"reports and log": {files{`win\r.bin`: greenXML, "out.log": greenLog}.zip(), "a/out.log; a/win/r.bin"},
		"unrelated files": {
			files{
				"coverage.xml": coverageXML, "report.xml": coverageXML, "shot.png": image, "empty.log": "", "x.json": "{",
				"README.md": greenLog, "README": greenLog, "test_x.py": greenLog, "run": "#!/bin/sh\n" + greenLog,
			}.zip(), "",
		},
		"fixtures": {
			files{
				"testdata/r.xml": redXML, "x/__fixtures__/r.xml": redXML, "node_modules/p/r.xml": redXML,
				"src/test/resources/r.xml": redXML, "lib.jar": files{"r.xml": redXML}.zip(), "junit.xml": greenXML,
			}.zip(), "a/junit.xml",
		},
		"a source tree beside a report": {
			files{"junit.xml": greenXML, "p.tgz": gzipped(files{"p/package.json": "{}", "p/lib/a.js": "", "p/samples/r.xml": redXML}.tar())}.zip(),
			"a/junit.xml; unread a/p.tgz: it holds a source tree, so files such as p/samples/r.xml may be fixtures",
		},
		"a manifest alone":  {files{"package.json": "{}", "junit.xml": greenXML}.zip(), "a/junit.xml"},
		"an empty report":   {files{"junit.xml": ""}.zip(), "malformed a/junit.xml: the file is empty"},
		"a zip in a zip":    {files{"in.zip": files{"r.xml": redXML}.zip()}.zip(), "a/in.zip/r.xml"},
		"a large inner zip": {files{"in.zip": files{"r.xml": redXML, "noise": string(noise)}.zipBy(zip.Store)}.zipBy(zip.Store), "a/in.zip/r.xml"},
		"broken inner zips": {files{"font.zip": "PK\x03\x04", "results.zip": "PK\x03\x04"}.zip(), "unread a/font.zip: the archive is broken: zip: not a valid zip file; malformed a/results.zip…"},
		"an escaping name":  {files{"../../r.xml": greenXML}.zip(), "a/r.xml"},
		"a changed byte": {
			strings.Replace(files{"r.xml": greenXML}.zipBy(zip.Store), `name="a"`, `name="z"`, 1), "a/r.xml; malformed a/r.xml: zip: checksum error",
		},
		"a run's logs": {files{"0_test.txt": jobLog, "test/4_Run tests.txt": jobLog, "lint/2_Run.txt": jobLog}.zip(), "a/0_test.txt; a/lint/2_Run.txt"},
	} {
		wantSources(t, name, artifact(c.content), c.want)
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	small := limits{fileSize: 3 << 20, archiveSize: 1 << 20, unpackedSize: 4 << 20, entries: 3, depth: 2, ratio: 1 << 20, ratioFloor: 1 << 20}
	strict := small
	strict.ratio = 100
	padding := strings.Repeat("waiting\n", 2<<20/8)
	many := files{}
	for i := range 3000 {
		many[fmt.Sprint(i)] = ""
	}
	for name, c := range map[string]struct {
		limits        limits
		content, want string
	}{
		"within them":   {small, files{"1.log": padding + greenLog}.zip(), "a/1.log"},
		"file":          {small, padding + padding + greenLog, "over limit a: the file is larger than 3 MiB"},
		"report":        {small, "<testsuite>" + padding + padding, "over limit a: the file is larger than 3 MiB"},
		"archive":       {small, files{"1.log": padding}.zipBy(zip.Store), "over limit a: the archive is larger than 1 MiB"},
		"zip entries":   {small, files{"1": "", "2": "", "3": "", "4": ""}.zip(), "over limit a: the archive holds more than 3 files"},
		"unpacked size": {small, files{"1.log": padding, "2.log": padding, "3.log": padding}.zip(), "over limit a/3.log: the archive unpacks to more than 4 MiB"},
		"directory":     {small, many.zipBy(zip.Store), "over limit a: the archive holds more than 3 files"},
		"tar entries":   {small, many.tar(), "over limit a: the archive holds more than 3 files"},
		"depth":         {small, gzipped(gzipped(gzipped(greenLog))), "over limit a: archives are nested more than 2 deep"},
		"zip bomb":      {strict, files{"1.log": padding}.zip(), "over limit a/1.log: it unpacks to more than 100 times its packed size"},
		"gzip bomb":     {strict, gzipped(padding), "over limit a: it unpacks to more than 100 times its packed size"},
	} {
		set := newReader(c.limits, Scope{}).read(source{origin: evidence.Origin{File: "a"}}, strings.NewReader(c.content))
		wantSources(t, name, set, c.want)
	}
}

func TestPaths(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range (files{
		"repo/go.mod": "", "repo/a.go": "", "repo/out/junit.xml": greenXML, "repo/other.xml": coverageXML,
		"repo/.git/r.xml": redXML, "repo/testdata/r.xml": redXML,
	}) {
		must(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644))
	}
	for args, want := range map[string]string{
		"repo":                        "repo/out/junit.xml",
		"repo repo/out/junit.xml - -": "repo/out/junit.xml; standard input",
		"repo/testdata":               "repo/testdata/r.xml",
		"repo repo/other.xml":         "repo/out/junit.xml; malformed repo/other.xml…",
	} {
		set, err := Paths(strings.Fields(args), strings.NewReader(greenLog))
		must(err)
		wantSources(t, args, set, want)
	}
	if _, err := Paths([]string{"repo", "gone.log"}, nil); err == nil || !strings.HasPrefix(err.Error(), "cannot read gone.log: ") {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestIsReport(t *testing.T) {
	t.Parallel()
	wide := "\xff\xfe" + strings.Join(strings.Split(greenXML, ""), "\x00") + "\x00"
	for head, want := range map[string]bool{greenXML: true, wide: true, `{"turboVersion": "2`: true, coverageXML: false, greenLog: false, "": false} {
		if got := IsReport([]byte(head)); got != want {
			t.Errorf("%q: got %v", head, got)
		}
	}
}

func TestACutArchiveNeverHidesItsFailure(t *testing.T) {
	t.Parallel()
	both := files{"1.xml": greenXML, "2.xml": redXML}
	for name, whole := range map[string]string{"zip": both.zip(), "tar": both.tar(), "tgz": gzipped(both.tar())} {
		for end := 1; end < len(whole); end++ {
			set := artifact(whole[:end])
			if len(set.Executions) > 0 && len(set.Problems) == 0 && !slices.ContainsFunc(set.Executions, evidence.Execution.Failed) {
				t.Fatalf("%s cut after %d bytes: got %s", name, end, sources(set))
			}
		}
	}
}

func FuzzFile(f *testing.F) {
	inner := files{"r.xml": redXML, "o.log": greenLog}
	for _, seed := range []string{greenLog, greenXML, inner.zipBy(zip.Store), inner.tar(), gzipped(greenLog), files{"z": inner.zipBy(zip.Store)}.zipBy(zip.Store)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, p := range File(evidence.Origin{File: "f"}, bytes.NewReader(data)).Problems {
			if p.Detail == "" || !strings.HasPrefix(p.Origin.File, "f") {
				t.Errorf("a problem does not say what or where: %+v", p)
			}
		}
	})
}
