// Package output takes apart what one command printed. Task runners and
// container tools mix the lines of many programs, each behind its own prefix;
// here every program gets a reader of its own.
package output

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/turbo"
)

// maxDepth allows for a task runner in a task runner in a container.
const maxDepth = 3

// Reader takes lines without timestamps and colour. It does not keep the slice.
type Reader = turbo.Output

// maxPrograms bounds the readers of one log that take their lines apart further.
const maxPrograms = 5000

// Budget bounds the memory of all the Readers of one log. The zero value is ready.
type Budget struct {
	runners  console.Budget
	tasks    turbo.Budget
	programs int
}

// NewReader returns a Reader for the output of one command or step.
func (b *Budget) NewReader(origin evidence.Origin) Reader {
	b.programs = 0
	return b.reader(origin, 0)
}

// Release gives back what results took that are no longer kept.
func (b *Budget) Release(set evidence.Set) { b.tasks.Release(set) }

func (b *Budget) reader(origin evidence.Origin, depth int) Reader {
	plain := &scripts{origin: origin, budget: &b.runners}
	if b.programs++; depth == maxDepth || b.programs > maxPrograms {
		return plain
	}
	inner := func() Reader { return b.reader(origin, depth+1) }
	return b.tasks.NewLog(origin, &prefixed{origin: origin, rest: plain, inner: inner}, inner)
}

func startsWith(line []byte, prefix string) bool {
	return len(line) >= len(prefix) && string(line[:len(prefix)]) == prefix
}
