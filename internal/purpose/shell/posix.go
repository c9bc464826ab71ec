package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// options are the shell options that decide whether a failure ends a script.
type options struct{ errexit, pipefail bool }

// with applies the arguments of "set" or of the shell itself.
func (o options) with(args []string) options {
	for i, arg := range args {
		if isOptions := len(arg) > 1 && strings.ContainsAny(arg[:1], "-+") && arg[1] != '-'; !isOptions {
			continue
		}
		on := arg[0] == '-'
		named := ""
		if strings.HasSuffix(arg, "o") && i+1 < len(args) {
			named = args[i+1]
		}
		if strings.Contains(arg, "e") || named == "errexit" {
			o.errexit = on
		}
		if named == "pipefail" {
			o.pipefail = on
		}
	}
	return o
}

// expression matches a workflow's ${{ … }}, which is not shell syntax.
var expression = lazyre.New(`(?s)\$\{\{.*?\}\}`)

func (p Parser) parsePOSIX(source string, opts options) Script {
	source = expression.ReplaceAllString(strings.ReplaceAll(source, "\r\n", "\n"), "$${EXPRESSION}")
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		script := p.parseLines(source)
		script.Opaque = true
		return script
	}
	w := walker{Parser: p, source: source, options: opts}
	w.list(file.Stmts, position{last: true})
	return w.script
}

// position is what the surroundings of a statement do to its result.
type position struct {
	mask    Mask
	filters []string
	// last is set when the statement's status is the status of the script, or
	// is looked at by whatever follows.
	last bool
	// inverted is set when the statement's success is the script's failure.
	inverted bool
}

func (p position) masked(mask Mask) position {
	if p.mask == Unmasked {
		p.mask = mask
	}
	return p
}

func (p position) filtered(filter string) position {
	p.filters = append([]string{filter}, p.filters...)
	return p
}

type walker struct {
	Parser
	source string
	options
	script Script
}

func (w *walker) text(node syntax.Node) string {
	start, end := int(node.Pos().Offset()), int(node.End().Offset())
	return w.source[min(start, len(w.source)):min(max(start, end), len(w.source))]
}

func (w *walker) after(node syntax.Node) string {
	return w.source[min(int(node.End().Offset()), len(w.source)):]
}

func (w *walker) list(stmts []*syntax.Stmt, outer position) {
	for i, stmt := range stmts {
		p := outer
		if i < len(stmts)-1 {
			p.last = heeds(w.text(stmts[i+1]), "$?")
		}
		w.statement(stmt, p)
	}
}

var printing = lazyre.New(`\b(?:echo|printf)\s[^;&|>\n]*(?:[;&\n]|$)`)

// heeds reports whether the text does more with a status than print it.
func heeds(text, status string) bool {
	return strings.Contains(text, status) && strings.Contains(printing.ReplaceAllString(text, ""), status)
}

var waitsForJob = lazyre.New(`\bwait\s+(-n|["$%])`)

func (w *walker) statement(stmt *syntax.Stmt, p position) {
	p.inverted = p.inverted != stmt.Negated
	if stmt.Background {
		p.last = true
		if !waitsForJob.MatchString(w.after(stmt)) {
			p = p.masked(ByBackground)
		}
	}
	for _, redirect := range stmt.Redirs {
		toFile := redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut || redirect.Op == syntax.RdrAll || redirect.Op == syntax.AppAll
		ofOutput := redirect.N == nil || redirect.N.Value == "1"
		if toFile && ofOutput && !strings.HasPrefix(w.text(redirect.Word), ">(") {
			p = p.filtered("> " + w.word(redirect.Word))
		}
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		w.call(cmd, p)
	case *syntax.BinaryCmd:
		w.binary(cmd, p)
	case *syntax.IfClause:
		w.conditional(cmd, p)
	default:
		w.compound(cmd, p)
	}
}

func (w *walker) compound(cmd syntax.Command, p position) {
	switch cmd := cmd.(type) {
	case nil:
	case *syntax.Block:
		w.list(cmd.Stmts, p)
	case *syntax.Subshell:
		outer := w.options
		w.list(cmd.Stmts, p)
		w.options = outer
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			w.statement(cmd.Stmt, p)
		}
	case *syntax.ForClause:
		w.substitutions(cmd.Loop, p.masked(BySubstitution))
		p.last = false
		w.list(cmd.Do, p)
	case *syntax.WhileClause:
		p.last = true
		w.list(cmd.Cond, p)
		p.last = false
		w.list(cmd.Do, p)
	case *syntax.CaseClause:
		for _, item := range cmd.Items {
			w.list(item.Stmts, p)
		}
	case *syntax.FuncDecl:
		w.statement(cmd.Body, position{last: true})
	default:
		w.substitutions(cmd, p.masked(BySubstitution))
	}
}

func (w *walker) binary(cmd *syntax.BinaryCmd, p position) {
	left := p
	left.last = true
	switch cmd.Op {
	case syntax.Pipe, syntax.PipeAll:
		if !w.pipefail && !heeds(w.after(cmd), "PIPESTATUS") {
			left = left.masked(ByPipe)
		} else if !w.errexit && !p.last && !heeds(w.after(cmd), "PIPESTATUS") {
			left = left.masked(ByLaterCommand)
		}
		if filter, ok := w.filter(cmd.Y); ok {
			left = left.filtered(filter)
		}
	case syntax.OrStmt:
		if !w.handlesFailure(cmd.Y) {
			left = left.masked(ByOr)
		}
	default:
		left.inverted = p.inverted != exitsWithFailure.MatchString(w.text(cmd.Y))
		// errexit does not apply to the left side of "&&".
		if !p.last && !failsLater.MatchString(w.after(cmd)) {
			left = left.masked(ByLaterCommand)
		}
	}
	w.statement(cmd.X, left)
	w.statement(cmd.Y, p)
}

func (w *walker) conditional(clause *syntax.IfClause, p position) {
	condition := p
	condition.last = true
	if !failsLater.MatchString(w.text(clause) + w.after(clause)) {
		condition = condition.masked(ByCondition)
	}
	for ; clause != nil; clause = clause.Else {
		condition.inverted = slices.ContainsFunc(clause.Then, func(stmt *syntax.Stmt) bool {
			return exitsWithFailure.MatchString(w.text(stmt))
		})
		// "if ! cmd" with a harmless branch hides a failure; it does not ask for one.
		if !condition.inverted && len(clause.Cond) > 0 && clause.Cond[0].Negated {
			condition.inverted = true
		}
		w.list(clause.Cond, condition)
		w.list(clause.Then, p)
	}
}

var exitsWithFailure = lazyre.New(`^(\{[^}]*\b)?exit\s+[1-9]`)

// failsLater matches a command that can end the script with a failure, or a
// status that is handed on to a later step.
var failsLater = lazyre.New(`\b(exit|return)\s+["$1-9]|\b(exit|return)\s*($|[;\n})])|(^|[\s;{(])false\b|GITHUB_(OUTPUT|ENV)`)

// handlesFailure reports whether the right side of "||" keeps a failure alive:
// it fails itself, tries the tests again, or notes the failure for a later exit.
func (w *walker) handlesFailure(stmt *syntax.Stmt) bool {
	text := w.text(stmt)
	notedForLater := strings.Contains(text, "=") && failsLater.MatchString(w.after(stmt))
	if failsLater.MatchString(text) || notedForLater {
		return true
	}
	inner := walker{Parser: w.Parser, source: w.source}
	inner.statement(stmt, position{last: true})
	return slices.ContainsFunc(inner.script.Commands, func(c Command) bool {
		return c.Mask == Unmasked && (w.RunsTests(c.Args) || words.List("die fail").Has(c.Args[0]))
	})
}

const outputFilters words.List = "tail head grep egrep rg sed awk cut wc"

func (w *walker) filter(stmt *syntax.Stmt) (string, bool) {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || !outputFilters.Has(ProgramName(w.word(call.Args[0]))) {
		return "", false
	}
	return w.text(call), true
}

func (w *walker) call(call *syntax.CallExpr, p position) {
	if !w.errexit && !p.last {
		p = p.masked(ByLaterCommand)
	}
	if len(call.Args) == 0 {
		// A bare assignment has the status of its substitution.
		w.substitutions(call, p)
		return
	}
	w.substitutions(call, p.masked(BySubstitution))
	command := Command{Mask: p.mask, MeantToFail: p.inverted, Filters: p.filters}
	for _, assign := range call.Assigns {
		if assign.Name != nil {
			command.Env = append(command.Env, assign.Name.Value+"="+w.word(assign.Value))
		}
	}
	for _, arg := range call.Args {
		command.Args = append(command.Args, w.word(arg))
	}
	if command.Args[0] == "set" {
		w.options = w.with(command.Args[1:])
	}
	w.add(&w.script, command)
}

func (w *walker) substitutions(node syntax.Node, p position) {
	p.last = true
	syntax.Walk(node, func(node syntax.Node) bool {
		substitution, ok := node.(*syntax.CmdSubst)
		if ok {
			w.list(substitution.Stmts, p)
		}
		return !ok
	})
}

// word removes a word's quotes, and keeps expansions as they were written.
func (w *walker) word(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return w.parts(word.Parts)
}

var unescape = strings.NewReplacer(`\"`, `"`, `\ `, " ", `\$`, "$", "\\\n", "")

func (w *walker) parts(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescape.Replace(part.Value))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(w.parts(part.Parts))
		default:
			text.WriteString(w.text(part))
		}
	}
	return text.String()
}
