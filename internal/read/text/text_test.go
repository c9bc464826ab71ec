package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func TestDecode(t *testing.T) {
	t.Parallel()
	const sample = " ✓ café.test.js (3 tests) 🎉\n"
	const jobLog = "2026-01-02T03:04:05.0000000Z  ✓ café\n"
	encode := func(e encoding.Encoding) string {
		encoded, err := e.NewEncoder().String(sample)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	garble := func(page *charmap.Charmap) string {
		garbled, err := page.NewDecoder().String("\uFEFF" + jobLog)
		if err != nil {
			t.Fatal(err)
		}
		return "\uFEFF" + garbled
	}
	for name, c := range map[string]struct{ in, want string }{
		"empty":              {"", ""},
		"UTF-8":              {sample, sample},
		"marks":              {"\uFEFFa\n\uFEFFb", "a\nb"},
		"UTF-16LE":           {encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)), sample},
		"UTF-16BE":           {encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)), sample},
		"UTF-16LE unmarked":  {encode(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)), sample},
		"UTF-16BE unmarked":  {encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)), sample},
		"UTF-32LE":           {encode(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)), sample},
		"Windows-1252":       {"caf\xe9 \x95 \x80", "café • €"},
		"both in one text":   {"café caf\xe9\n", "café café\n"},
		"a stray zero":       {"3 passed\x00 in 1s", "3 passed\x00 in 1s"},
		"console, page 437":  {garble(charmap.CodePage437), jobLog},
		"console, page 850":  {garble(charmap.CodePage850), jobLog},
		"longer than chunks": {strings.Repeat("✓\uFEFF", chunkSize), strings.Repeat("✓", chunkSize)},
	} {
		for _, r := range []io.Reader{strings.NewReader(c.in), iotest.OneByteReader(strings.NewReader(c.in))} {
			if got, err := io.ReadAll(Decode(r)); err != nil || string(got) != c.want {
				t.Errorf("%s: got %.80q, %v; want %.80q", name, got, err, c.want)
			}
		}
	}
}

func TestACutSourceIsNotAnEnd(t *testing.T) {
	t.Parallel()
	for _, size := range []int{0, 10, 100_000} {
		cut := io.MultiReader(strings.NewReader(strings.Repeat("x", size)), iotest.ErrReader(io.ErrUnexpectedEOF))
		if err := EachLine(Decode(cut), func(*Line) {}); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("cut after %d bytes: got %v", size, err)
		}
	}
}

func numberedLines(tb testing.TB, r io.Reader) []string {
	tb.Helper()
	var lines []string
	if err := EachLine(r, func(line *Line) { lines = append(lines, fmt.Sprint(line.Number, ":", string(line.Text))) }); err != nil {
		tb.Fatal(err)
	}
	return lines
}

func TestEachLine(t *testing.T) {
	t.Parallel()
	for in, want := range map[string][]string{
		"":                   nil,
		"a\n\nb":             {"1:a", "2:", "3:b"},
		"a\r\nb\r\r\nc\r\n":  {"1:a", "2:b", "3:c"},
		"a\rb\r\rc\r":        {"1:a", "2:b", "3:", "4:c"},
		"10%\r99%\ndone\n":   {"1:10%", "1:99%", "2:done"},
		"a\n10%\r99%\rend\n": {"1:a", "2:10%", "2:99%", "2:end"},
	} {
		for _, r := range []io.Reader{strings.NewReader(in), iotest.OneByteReader(strings.NewReader(in))} {
			if diff := cmp.Diff(want, numberedLines(t, r)); diff != "" {
				t.Errorf("%q: %s", in, diff)
			}
		}
	}
}

func TestALongLineKeepsBothEnds(t *testing.T) {
	t.Parallel()
	lines := numberedLines(t, strings.NewReader("start"+strings.Repeat("✓", 3*MaxLine)+"end\nnext\n"))
	if len(lines) != 2 || lines[1] != "2:next" {
		t.Fatalf("got %d lines", len(lines))
	}
	long := lines[0]
	if !strings.HasPrefix(long, "1:start✓") || !strings.HasSuffix(long, "✓end") || len(long) > MaxLine+2 || !utf8.ValidString(long) {
		t.Errorf("got %d bytes: %.20q ... %q", len(long), long, long[len(long)-20:])
	}
}

func TestCarriageReturnsAloneLoseNoLine(t *testing.T) {
	t.Parallel()
	lines := numberedLines(t, strings.NewReader(strings.Repeat("ok\r", MaxLine)))
	if want := fmt.Sprint(MaxLine, ":ok"); len(lines) != MaxLine || lines[MaxLine-1] != want {
		t.Errorf("got %d lines, the last %q", len(lines), lines[len(lines)-1])
	}
}

func TestStripEscapes(t *testing.T) {
	t.Parallel()
	for in, want := range map[string]string{
		"\x1b[1m\x1b[31m1 failed\x1b[0m":                 "1 failed",
		"\x1b[;31mcli:test\x1b[;0m":                      "cli:test",
		"\x1b[38:5:208mx\x1b[?25l\x1b[2K\x1b[1A\x1b[0 q": "x",
		"\x1b[32mok\x1b(B\x1b[m.":                        "ok.",
		"\x1b7a\x1b8\x1b=":                               "a",
		"\x1b]8;;file:///a\x07a.js\x1b]8;;\x1b\\":        "a.js",
		"\x1b]0;1 failed":                                "0;1 failed",
		"cut\x1b[3":                                      "cut",
		"\x1b[✓":                                         "✓",
		"^[[32mok^[(B^[[m ^[]8;;a^Gb^[]8;;^[\\":          "ok b",
		"grep '^[[:space:]]' '^[a-z]' '^[]x]'":           "grep '^[[:space:]]' '^[a-z]' '^[]x]'",
	} {
		if got := StripEscapes([]byte(in)); string(got) != want {
			t.Errorf("%q: got %q, want %q", in, got, want)
		}
	}
}

func FuzzLines(f *testing.F) {
	for _, seed := range []string{"a\r\n\x1b[31mb", "\xff\xfea\x00\n\x00", "caf\xe9\r^[]8;;^G", "ï»¿20é"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		whole := numberedLines(t, Decode(bytes.NewReader(data)))
		if diff := cmp.Diff(whole, numberedLines(t, iotest.OneByteReader(Decode(iotest.OneByteReader(bytes.NewReader(data)))))); diff != "" {
			t.Errorf("the size of reads matters: %s", diff)
		}
		for _, line := range whole {
			if clean := StripEscapes([]byte(line)); !utf8.Valid(clean) || bytes.ContainsAny(clean, "\x1b\r\n") {
				t.Errorf("got %q from %q", clean, line)
			}
		}
	})
}
