// Package monorepo makes up repositories of many packages that all use the same
// names for their files and tests, with what their runners would print.
package monorepo

import (
	"fmt"
	"maps"
	"strings"
)

// Kind is one way to build and test such a repository. In its texts, FOLDER and NAME stand for a package's.
type Kind struct {
	Name, Command string
	Root          map[string]string
	// Package holds the files of each package, and Source is the one that a change edits.
	Package map[string]string
	Source  string
	// The log is Head, then Each for every package, then Foot. In Head and Foot,
	// COUNT stands for the number of packages and TWICE for its double.
	Head, Each, Foot string
	// Report is the JUnit XML that each package writes, if any.
	Report string
	// Red is set when its tests fail.
	Red bool
}

// Repository is a kind at some size.
type Repository struct {
	Kind
	Size int
	// NameOf gives the name of the package in a folder.
	NameOf func(i int) string
}

// Folder is the name of a package's folder.
func Folder(i int) string { return fmt.Sprint("p", i) }

// Unrelated is a NameOf whose names have nothing in common with their folders.
func Unrelated(i int) string {
	return strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, fmt.Sprint(i*7919+100_003))
}

func (r Repository) fill(text string, i int) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "FOLDER", Folder(i)), "NAME", r.NameOf(i))
}

// Files returns the repository before the change.
func (r Repository) Files() map[string]string {
	files := map[string]string{}
	maps.Copy(files, r.Root)
	for i := range r.Size {
		for name, content := range r.Package {
			files["packages/"+Folder(i)+"/"+name] = r.fill(content, i)
		}
	}
	return files
}

// Change returns an edit to the source of every package.
func (r Repository) Change() map[string]string {
	files := map[string]string{}
	for i := range r.Size {
		files["packages/"+Folder(i)+"/"+r.Source] = r.fill(r.Package[r.Source], i) + "edited\n"
	}
	return files
}

// Run returns the log and the reports of a run that leaves out one package, or none for -1.
func (r Repository) Run(leftOut int) (log string, reports map[string]string) {
	var each strings.Builder
	reports, count := map[string]string{}, 0
	for i := range r.Size {
		if i == leftOut {
			continue
		}
		count++
		each.WriteString(r.fill(r.Each, i))
		if r.Report != "" {
			reports["packages/"+Folder(i)+"/junit.xml"] = r.fill(r.Report, i)
		}
	}
	totals := strings.NewReplacer("COUNT", fmt.Sprint(count), "TWICE", fmt.Sprint(2*count))
	return totals.Replace(r.Head) + each.String() + totals.Replace(r.Foot), reports
}
