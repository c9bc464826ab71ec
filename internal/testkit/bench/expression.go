package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/rhysd/actionlint"
)

// contexts holds what a workflow's expressions can read, as decoded JSON.
type contexts map[string]any

// holds evaluates a job's condition.
func (c contexts) holds(condition string) (bool, error) {
	value, err := c.evaluate(condition)
	return truthy(value), err
}

var embedded = regexp.MustCompile(`\$\{\{(.*?)\}\}`)

// expand fills in the expressions of a text.
func (c contexts) expand(text string) (expanded string, err error) {
	expanded = embedded.ReplaceAllStringFunc(text, func(match string) string {
		value, failure := c.evaluate(embedded.FindStringSubmatch(match)[1])
		err = errors.Join(err, failure)
		return asText(value)
	})
	return expanded, err
}

// evaluate knows as much of the language as the gate's workflow uses, and refuses the rest.
func (c contexts) evaluate(expression string) (value any, err error) {
	tree, syntaxErr := actionlint.NewExprParser().Parse(actionlint.NewExprLexer(expression + "}}"))
	if syntaxErr != nil {
		return nil, syntaxErr
	}
	var walk func(actionlint.ExprNode) any
	walk = func(node actionlint.ExprNode) any {
		switch n := node.(type) {
		case *actionlint.StringNode:
			return n.Value
		case *actionlint.IntNode:
			return n.Value
		case *actionlint.VariableNode:
			return c[n.Name]
		case *actionlint.ObjectDerefNode:
			object, _ := walk(n.Receiver).(payload)
			return object[n.Property]
		case *actionlint.LogicalOpNode:
			if left := walk(n.Left); truthy(left) == (n.Kind == actionlint.LogicalOpNodeKindOr) {
				return left
			}
			return walk(n.Right)
		case *actionlint.CompareOpNode:
			left, right := walk(n.Left), walk(n.Right)
			if n.Kind.IsEqualityOp() {
				return strings.EqualFold(asText(left), asText(right)) == (n.Kind == actionlint.CompareOpNodeKindEq)
			}
			a, _ := left.(int)
			if b, isNumber := right.(int); isNumber && n.Kind == actionlint.CompareOpNodeKindGreater {
				return a > b
			}
		case *actionlint.FuncCallNode:
			if n.Callee == "startsWith" && len(n.Args) == 2 {
				return strings.HasPrefix(strings.ToLower(asText(walk(n.Args[0]))), strings.ToLower(asText(walk(n.Args[1]))))
			}
		}
		err = fmt.Errorf("cannot evaluate %q in %q", node.Token().Value, expression)
		return nil
	}
	value = walk(tree)
	return value, err
}

func truthy(value any) bool {
	_, isObject := value.(payload)
	return isObject || value != nil && value != false && value != "" && value != 0
}

func asText(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}
