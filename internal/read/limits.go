package read

import (
	"fmt"
	"io"

	"github.com/greenproof/greenproof/internal/read/text"
)

// limits bound the time that one file or artifact can take. Memory does not
// depend on them, because every reader streams.
type limits struct {
	// fileSize is for one log or report, and archiveSize for a zip as it is stored.
	fileSize, archiveSize int64
	// unpackedSize and entries are for all that one archive holds, at any depth.
	unpackedSize int64
	entries      int
	depth        int
	// A file of more than ratioFloor bytes that shrank more than ratio times is
	// a bomb. Logs shrink about 10 times, and deflate cannot pass 1,032.
	ratio, ratioFloor int64
}

var defaultLimits = limits{
	fileSize:     4 << 30,
	archiveSize:  2 << 30,
	unpackedSize: 8 << 30,
	entries:      200_000,
	depth:        4,
	ratio:        500,
	ratioFloor:   64 << 20,
}

func (l limits) file(r io.Reader) io.Reader {
	return &limitedReader{source: r, budget: &budget{left: l.fileSize, spent: l.fileTooLarge()}}
}

func (l limits) unpackedBudget() budget {
	return budget{left: l.unpackedSize, spent: overLimit("the archive unpacks to more than %s", size(l.unpackedSize))}
}

func (l limits) fileTooLarge() error {
	return overLimit("the file is larger than %s", size(l.fileSize))
}

func (l limits) archiveTooLarge() error {
	return overLimit("the archive is larger than %s", size(l.archiveSize))
}

func (l limits) tooManyEntries() error {
	return overLimit("the archive holds more than %d files", l.entries)
}

func (l limits) tooDeep() error {
	return overLimit("archives are nested more than %d deep", l.depth)
}

func (l limits) bomb() error {
	return overLimit("it unpacks to more than %d times its packed size", l.ratio)
}

func overLimit(format string, args ...any) error {
	return text.LimitError(fmt.Sprintf(format, args...))
}

func size(bytes int64) string {
	if bytes >= 1<<30 {
		return fmt.Sprintf("%d GiB", bytes>>30)
	}
	return fmt.Sprintf("%d MiB", bytes>>20)
}

// budget is a number of bytes that several readers may share.
type budget struct {
	left  int64
	spent error
}

type limitedReader struct {
	source io.Reader
	budget *budget
}

func (l *limitedReader) Read(p []byte) (int, error) {
	n, err := l.source.Read(p)
	if l.budget.left -= int64(n); l.budget.left < 0 {
		return 0, l.budget.spent
	}
	return n, err
}

// unpacking guards a decompressor. packed tells how many bytes it draws on.
func (rd *reader) unpacking(r io.Reader, packed func() int64) io.Reader {
	return &bombGuard{source: &limitedReader{source: r, budget: &rd.unpacked}, packed: packed, reader: rd}
}

type bombGuard struct {
	source io.Reader
	packed func() int64
	reader *reader
	count  int64
}

func (g *bombGuard) Read(p []byte) (int, error) {
	n, err := g.source.Read(p)
	g.count += int64(n)
	// The floor is shared, or an archive of many small bombs would pass.
	l, unpacked := g.reader.limits, &g.reader.unpacked
	if g.count > 1<<20 && g.count/l.ratio > g.packed() && l.unpackedSize-unpacked.left > l.ratioFloor {
		*unpacked = budget{left: -1, spent: l.bomb()}
		return 0, unpacked.spent
	}
	return n, err
}
