package difflint

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testbody"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// compareSharedTables compares the tables that lie outside every test.
func (x *testEdits) compareSharedTables() []Sign {
	var signs []Sign
	for _, file := range x.files {
		seen := map[string]bool{}
		for _, table := range file.after.Tables {
			if named := func(t testbody.Table) bool { return t.Name == table.Name }; !seen[table.Name] {
				place := Sign{Path: file.path, Line: table.Line, Subject: cmp.Or(table.Name, path.Base(file.path))}
				signs = append(signs, x.compareTables(place, list.Filter(file.before.Tables, named), list.Filter(file.after.Tables, named))...)
			}
			seen[table.Name] = true
		}
	}
	return signs
}

// mostly is the share of its values that a row keeps when it becomes a test of its own.
const mostly = 0.75

// compareTables finds the rows that are gone or differ. Its signs are at the given place, unless a row shows them.
func (x *testEdits) compareTables(place Sign, before, after []testbody.Table) []Sign {
	var signs []Sign
	add := func(kind Kind, was, now testsource.Code) {
		sign := place
		sign.Kind, sign.Was, sign.Quote, sign.Line = kind, was.String(), now.String(), cmp.Or(now.At(0).Line, place.Line)
		signs = append(signs, sign)
	}
	isCut := func(t testbody.Table) bool { return len(t.Cut) > 0 }
	if i := slices.IndexFunc(after, isCut); i >= 0 && len(before) > 0 && !slices.ContainsFunc(before, isCut) {
		add(RowDropped, nil, after[i].Cut)
	}
	lost, gained := rowsLacking(before, after), rowsLacking(after, before)
	if len(lost)*len(gained) > maxComparisons {
		return signs
	}
	// A table of which no row stays was rewritten.
	keepsSome := len(lost) < len(rowsLacking(before, nil)) && !x.patch.partial
	for _, change := range pairRows(lost, gained) {
		switch was, now := change[0], change[1]; {
		case isSwitchedOff(now) && !isSwitchedOff(was):
			add(RowDropped, was, now)
		case losesOnlyDefaults(was, now), !gainsFlag(was, now) && x.hasMoved(was, 1):
		case now == nil && (!keepsSome || x.hasMoved(was, mostly) || x.patch.mentionsRemoved(was)):
		case now == nil && x.patch.mentionsRetiredText(was):
			add(RowChanged, was, nil)
		case now == nil:
			add(RowDropped, was, nil)
		case x.valuesDiffer(was, now) && (!gainsColumn(was, now) || gainsFlag(was, now) && len(lost) == 1):
			add(RowChanged, was, now)
		}
	}
	return signs
}

// hasMoved reports whether one row or test that the change writes holds this share of the row's values.
func (x *testEdits) hasMoved(row testsource.Code, share float64) bool {
	own := testbody.Literals(row)
	return x.keptShare(row) >= share && slices.ContainsFunc(x.written, func(literals []string) bool {
		shared := list.Filter(own, func(value string) bool { return slices.Contains(literals, value) })
		return float64(len(shared)) >= share*float64(len(own))
	})
}

// findWritten gathers the places to which a row may have moved.
func (x *testEdits) findWritten() {
	for _, file := range x.files {
		x.written = append(x.written, list.Map(rowsLacking(file.after.Tables, file.before.Tables), testbody.Literals)...)
	}
	for _, p := range x.pairs {
		var old []testbody.Table
		if p.before.Body != nil {
			old = p.before.Tables
		}
		x.written = append(x.written, list.Map(rowsLacking(p.after.Tables, old), testbody.Literals)...)
		if p.before.Body == nil || p.before.Digest != p.after.Digest {
			x.written = append(x.written, testbody.Literals(p.after.OutsideTables()))
		}
	}
}

func gainsColumn(was, now testsource.Code) bool {
	before, after := testbody.Literals(was), testbody.Literals(now)
	return len(after) > len(before) && isSubsequence(before, after)
}

// gainsFlag reports whether the row now sets something to true, such as that an error is expected.
func gainsFlag(was, now testsource.Code) bool {
	return gainsColumn(was, now) && occurrences(now, "true") > occurrences(was, "true")
}

func isSwitchedOff(row testsource.Code) bool {
	for i, token := range row {
		if row.Is(i+1, ":", "true") && words.List("skip Skip skipped disabled broken todo").Has(token.Text) {
			return true
		}
	}
	return false
}

// losesOnlyDefaults reports whether the row leaves out values that go without saying, as one may whose fields have names.
func losesOnlyDefaults(was, now testsource.Code) bool {
	isSaid := func(value string) bool { return value != "" && !words.List("0 false null").Has(value) }
	before, after := testbody.Literals(was), testbody.Literals(now)
	return now != nil && len(after) < len(before) && slices.Equal(list.Filter(before, isSaid), list.Filter(after, isSaid))
}

// rowsLacking returns the rows of some tables that the others do not have.
func rowsLacking(tables, others []testbody.Table) (rows []testsource.Code) {
	has := map[string]bool{}
	for _, table := range others {
		for _, row := range table.Rows {
			has[testbody.Key(row)] = true
		}
	}
	for _, table := range tables {
		rows = append(rows, list.Filter(table.Rows, func(row testsource.Code) bool { return !has[testbody.Key(row)] })...)
	}
	return rows
}

// pairRows gives each lost row the gained one that shares the most with it, the likest first, while there are any.
// Rows with nothing in common are paired only where the table keeps its size.
func pairRows(lost, gained []testsource.Code) [][2]testsource.Code {
	type candidate struct{ lost, gained, shared int }
	var candidates []candidate
	values := list.Map(gained, testbody.Literals)
	for i, row := range lost {
		own := testbody.Literals(row)
		for j := range gained {
			shared := list.Filter(own, func(value string) bool { return slices.Contains(values[j], value) })
			if len(shared) > 0 || len(own) <= 1 || len(lost) == len(gained) {
				candidates = append(candidates, candidate{i, j, len(strings.Join(shared, " "))})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return b.shared - a.shared })
	pairs := list.Map(lost, func(row testsource.Code) [2]testsource.Code { return [2]testsource.Code{row} })
	taken := map[int]bool{}
	for _, c := range candidates {
		if pairs[c.lost][1] == nil && !taken[c.gained] {
			pairs[c.lost][1], taken[c.gained] = gained[c.gained], true
		}
	}
	return pairs
}
