package tool_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// A line that starts with ">" is one on which the language's coverage tool sees a statement start.
var statementSamples = map[string]string{
	"a.py": `
 """What the module is for,
 in two lines."""
>import os
 if TYPE_CHECKING:
     import sys
>@cache
>def f(a,
       b):
     "What it does."
     global seen
>    if a:  # why
>        return [
             b,
         ]
     else:
>        raise ValueError(a)
 def g():  # pragma: no cover
     return 1
>x = 1`,
	"a.ts": `
 import {
   a,
 } from "a"
 export type Shape = {
   size: number
 }
 export interface Named { name(): string }
>export const table = {
   one: 1,
   twice: (n) =>
>    n * 2,
 }
 export async function area(shape: Shape): Promise<number> {
>  if (!shape)
>    return 0
>  switch (shape.size) {
     case 1:
>      return 1;
   }
>  return sizes
     .filter(Boolean)
>    .map((n) => n + 1)
 }
 class Box extends Shape {
   open(): void {
>    this.lid = null
   }
 }`,
	"a.go": `
 package a

 var table = map[string]func(){
 	"a": func() {
>		panic(1)
 	},
 }

 func f(n int) int {
>	switch n {
 	case 1:
>		return g(
 			n,
 		)
 	}
>	return 0
 }`,
}

func TestStatementsAreFound(t *testing.T) {
	t.Parallel()
	for file, sample := range statementSamples {
		var source strings.Builder
		var want []int
		for i, line := range strings.Split(sample, "\n") {
			if strings.HasPrefix(line, ">") {
				want = append(want, i+1)
			}
			source.WriteString(line[min(1, len(line)):] + "\n")
		}
		got, _ := catalog.MeasuredAs(file).Statements([]byte(source.String()))
		if slices.Sort(got); !slices.Equal(slices.Compact(got), want) {
			t.Errorf("%s: got the lines %v, want %v", file, got, want)
		}
	}
}
