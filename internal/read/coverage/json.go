package coverage

import "github.com/greenproof/greenproof/internal/read/jsonstream"

// EachFile reads an object whose keys name files. It decodes the entry of each file that is kept, for add.
func EachFile[Entry any](s *jsonstream.Stream, b *Builder, add func(*Record, Entry)) error {
	return s.Object(func(name string) error {
		file := b.File(name)
		if file == nil {
			return s.Decode(new(unread))
		}
		var entry Entry
		err := s.Decode(&entry)
		add(file, entry)
		return err
	})
}

// unread takes any value. That is several times as fast as passing over it token by token.
type unread struct{}

func (unread) UnmarshalJSON([]byte) error { return nil }
