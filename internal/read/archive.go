package read

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"path"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
)

func (rd *reader) readZip(src source, r io.Reader) evidence.Set {
	section, ok := r.(*io.SectionReader)
	if !ok {
		return rd.spoolZip(src, r)
	}
	if section.Size() > rd.limits.archiveSize {
		return problem(src.origin, rd.limits.archiveTooLarge())
	}
	// The zip package holds the whole directory in memory, so that is bounded first.
	directory := &boundedReaderAt{source: section, budget: budget{
		left: int64(rd.entries)*directoryBytesPerEntry + 1<<17, spent: rd.limits.tooManyEntries(),
	}}
	archive, err := zip.NewReader(directory, section.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return src.brokenArchive(err)
	}
	directory.lifted = true
	if rd.entries -= len(archive.File); rd.entries < 0 {
		return problem(src.origin, rd.limits.tooManyEntries())
	}
	found := contents{archive: src}
	for _, file := range archive.File {
		found.list(entryName(file.Name))
	}
	for _, file := range archive.File {
		if name := entryName(file.Name); file.Mode().IsRegular() && worthOpening(name) && !rd.exhausted() {
			found.add(name, rd.readZipEntry(src.entry(name), file))
		}
	}
	return rd.conclude(found)
}

func (rd *reader) readZipEntry(src source, file *zip.File) evidence.Set {
	const encrypted = 1
	if file.Flags&encrypted != 0 {
		return src.brokenArchive(errors.New("this file is encrypted"))
	}
	entry, err := file.Open()
	if err != nil {
		return src.brokenArchive(err)
	}
	defer entry.Close()
	watched := &countingReader{source: rd.unpacking(entry, func() int64 { return int64(file.CompressedSize64) })}
	set := rd.read(src, watched)
	if len(set.Executions)+len(set.TaskRuns) > 0 {
		// The checksum is tested at the end, which a reader of JSON need not reach.
		_, _ = io.Copy(io.Discard, watched)
	}
	if watched.failure != nil && len(set.Problems) == 0 {
		set.Add(problem(src.origin, watched.failure))
	}
	return set
}

// spoolZip stores a zip that arrives as a stream, since its directory comes last.
func (rd *reader) spoolZip(src source, r io.Reader) evidence.Set {
	const inMemory = 4 << 20
	var start bytes.Buffer
	if n, err := start.ReadFrom(io.LimitReader(r, inMemory)); err != nil {
		return problem(src.origin, err)
	} else if n < inMemory {
		return rd.readZip(src, io.NewSectionReader(bytes.NewReader(start.Bytes()), 0, n))
	}
	file, err := os.CreateTemp("", "greenproof-*.zip")
	if err != nil {
		return problem(src.origin, err)
	}
	defer func() { _, _ = file.Close(), os.Remove(file.Name()) }()
	n, err := io.Copy(file, io.LimitReader(io.MultiReader(&start, r), rd.limits.archiveSize+1))
	if err != nil {
		return problem(src.origin, err)
	}
	return rd.readZip(src, io.NewSectionReader(file, 0, n))
}

func (rd *reader) readTar(src source, r io.Reader) evidence.Set {
	// A whole archive has an end mark, so the tar reader never meets the end of r.
	archive := tar.NewReader(io.MultiReader(r, cutOff{}))
	found := contents{archive: src}
	for !rd.exhausted() {
		header, err := archive.Next()
		if err == io.EOF {
			break
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			set := rd.conclude(found)
			if len(set.Problems) == 0 {
				set.Add(src.brokenArchive(err))
			}
			return set
		}
		rd.entries--
		name := entryName(header.Name)
		found.list(name)
		if header.Typeflag == tar.TypeReg && worthOpening(name) {
			// A sparse file is as long as its header says, with nothing stored.
			found.add(name, rd.read(src.entry(name), &limitedReader{source: archive, budget: &rd.unpacked}))
		}
	}
	return rd.conclude(found)
}

type cutOff struct{}

func (cutOff) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

func (rd *reader) exhausted() bool { return rd.unpacked.left < 0 || rd.entries < 0 }

// conclude makes sure that an archive which was left half read says so.
func (rd *reader) conclude(found contents) evidence.Set {
	set := found.evidence()
	for _, p := range set.Problems {
		if p.Kind == evidence.OverLimit {
			return set
		}
	}
	switch {
	case rd.unpacked.left < 0:
		set.Add(problem(found.archive.origin, rd.unpacked.spent))
	case rd.entries < 0:
		set.Add(problem(found.archive.origin, rd.limits.tooManyEntries()))
	}
	return set
}

func (s source) entry(name string) source {
	s.origin.File = path.Join(s.origin.File, name)
	s.named = false
	return s
}

// entryName is only ever shown; nothing is written under it.
func entryName(stored string) string {
	return path.Clean("/" + slash.From(stored))[1:]
}

// directoryBytesPerEntry allows for an entry's fixed fields and a long path.
const directoryBytesPerEntry = 200

type boundedReaderAt struct {
	source io.ReaderAt
	budget budget
	lifted bool
}

func (b *boundedReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	if b.budget.left -= int64(len(p)); b.budget.left < 0 && !b.lifted {
		return 0, b.budget.spent
	}
	return b.source.ReadAt(p, offset)
}
