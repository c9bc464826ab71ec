package main

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

// Each file of a report has fileLines statements, of which every fourth did not run.
// The change adds changedFiles of them, which come last.
const (
	fileLines    = 100
	changedFiles = 10
	// sideBySide is the size of the comparison. diff-cover holds a report whole, at many times its size.
	sideBySide = 50_000_000
	hugeReport = 500_000_000
)

// coverageFormat is how a report is written: its start and end, and those of a file around its lines.
type coverageFormat struct{ name, file, start, fileStart, line, fileEnd, end string }

var coverageFormats = []coverageFormat{
	{name: "lcov", file: "lcov.info", fileStart: "SF:%s\n", line: "DA:%d,%d\n", fileEnd: "end_of_record\n"},
	{
		name: "Cobertura", file: "coverage.xml",
		start:     "<?xml version=\"1.0\" ?>\n<coverage><sources><source>.</source></sources><packages><package name=\"shop\"><classes>\n",
		fileStart: "<class filename=%q><methods/><lines>\n", line: "\t<line number=\"%d\" hits=\"%d\"/>\n", fileEnd: "</lines></class>\n",
		end: "</classes></package></packages></coverage>\n",
	},
}

const passedOneTest = "===== test session starts =====\ncollected 1 item\n\ntests/test_cart.py . [100%]\n\n===== 1 passed in 0.52s =====\n"

func changedSources() fakehub.Files {
	files := fakehub.Files{}
	for i := range changedFiles {
		files[fmt.Sprintf("shop/changed%d.py", i)] = strings.Repeat("total = add(total)\n", fileLines)
	}
	return files
}

func benchCoverage(b *bench) error {
	if _, err := exec.LookPath("diff-cover"); err != nil {
		return fmt.Errorf("the baseline is missing: %w", err)
	}
	dir := filepath.Join(b.dir, "measured")
	if err := makeMeasuredRepository(dir); err != nil {
		return err
	}
	for _, format := range coverageFormats {
		if err := errors.Join(againstDiffCover(b, format, dir), hugeCoverage(b, format, dir)); err != nil {
			return err
		}
	}
	return nil
}

func againstDiffCover(b *bench, format coverageFormat, dir string) error {
	in, err := b.generate(format.file, format.report(sideBySide))
	if err != nil {
		return err
	}
	theirs, err := b.measure(process{
		name: in.label("diff-cover", format.name), argv: []string{"diff-cover", in.path, "--compare-branch", "main"}, dir: dir,
		want: fmt.Sprintf("Missing: %d lines", changedFiles*fileLines/4),
	})
	if err != nil {
		return err
	}
	ours, err := checkCoverage(b, format, in)
	b.atLeast(format.name+": speed over diff-cover's", cpuRatio(theirs, ours), 10)
	return err
}

var wantExecuted = fmt.Sprintf(`"executed": %d,`, changedFiles*fileLines*3/4)

// hugeCoverage measures both ways that a report can take: in an artifact, and in a receipt.
func hugeCoverage(b *bench, format coverageFormat, dir string) error {
	in, err := b.generate(format.file, format.report(hugeReport))
	if err != nil {
		return err
	}
	// It stands in for a runner that writes the report.
	runner := filepath.Join(b.dir, "pytest")
	if err := os.WriteFile(runner, []byte("#!/bin/sh\ntouch \"$1\"\nprintf %s '"+passedOneTest+"'\n"), 0o755); err != nil {
		return err
	}
	checked, errCheck := checkCoverage(b, format, in)
	recorded, errRun := b.measure(process{
		name: in.label("greenproof", "run with "+format.name), dir: dir,
		argv: []string{b.greenproof, "run", "--", runner, in.path},
	})
	verified, errVerify := b.measure(process{
		name: in.label("greenproof", "verify with "+format.name), argv: []string{b.greenproof, "verify", "--format", "json"}, dir: dir, want: wantExecuted,
	})
	b.atMost(format.name+" of 500 MB: peak MiB of check, run and verify", max(checked.peak, recorded.peak, verified.peak), 128)
	return errors.Join(errCheck, errRun, errVerify, os.Remove(in.path), os.RemoveAll(filepath.Join(dir, "greenproof-receipts")))
}

// checkCoverage measures a whole check, which downloads and unpacks the report.
func checkCoverage(b *bench, format coverageFormat, in input) (measurement, error) {
	packed, err := os.Create(filepath.Join(b.dir, "coverage.zip"))
	if err != nil {
		return measurement{}, err
	}
	defer func() { _ = packed.Close() }()
	size, err := pack(in.path, packed)
	if err != nil {
		return measurement{}, err
	}
	hub := fakehub.New()
	job := fakehub.ScriptJob("test", "pytest --cov", passedOneTest)
	job.Artifacts = []fakehub.Artifact{{Name: "coverage", Stream: packed, Size: size}}
	hub.AddRun(fakehub.Run{SHA: hub.Push("fix", changedSources()), Jobs: []fakehub.Job{job}})
	pull := hub.OpenPull(fakehub.Pull{Branch: "fix"})
	apiURL, stop, err := hub.Listen()
	if err != nil {
		return measurement{}, err
	}
	defer stop()
	return b.measure(process{
		name: in.label("greenproof", "check with "+format.name), env: hub.Env(apiURL), want: wantExecuted,
		argv: []string{b.greenproof, "check", "--pr", fmt.Sprint(pull.Number), "--format", "json"},
	})
}

// pack zips a file into another, and returns that one's size. What this process held would count towards its children's peaks.
func pack(path string, packed *os.File) (int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	archive := zip.NewWriter(packed)
	entry, err := archive.Create(filepath.Base(path))
	if err == nil {
		_, err = io.Copy(entry, file)
	}
	if err = errors.Join(err, archive.Close(), file.Close()); err != nil {
		return 0, err
	}
	return packed.Seek(0, io.SeekCurrent)
}

func (f coverageFormat) report(size int64) func(*printer) int {
	return func(out *printer) int {
		file := func(name string, often int) {
			out.printf(f.fileStart, name)
			for line := 1; line <= fileLines; line++ {
				out.printf(f.line, line, min(line%4, 1)*often)
			}
			out.printf("%s", f.fileEnd)
		}
		out.printf("%s", f.start)
		for i := 0; out.size < size; i++ {
			file(fmt.Sprintf("shop/part%d/module%d.py", i/50, i), 1+i%97)
		}
		for name := range changedSources() {
			file(name, 1)
		}
		out.printf("%s", f.end)
		return 0
	}
}

// makeMeasuredRepository has the change on a branch.
func makeMeasuredRepository(dir string) error {
	err := errors.Join(os.RemoveAll(dir), os.MkdirAll(filepath.Join(dir, "shop"), 0o755))
	for name, content := range changedSources() {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	if err != nil {
		return err
	}
	return runGit(dir, []string{"init", "-qb", "main"}, []string{"commit", "--allow-empty", "-qm", "Begin"},
		[]string{"checkout", "-qb", "fix"}, []string{"add", "."}, []string{"commit", "-qm", "Add the modules"})
}
