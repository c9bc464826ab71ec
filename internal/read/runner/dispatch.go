package runner

// cues are the lines that can matter to a reader while it is idle. Most lines
// of a log matter to none, and this spares them all the readers.
type cues struct {
	// first and last hold the bytes that such a line can begin or end with.
	first, last string
	// symbols stands for every first byte beyond ASCII, and gap for any line after two blank ones.
	symbols, gap bool
}

// readerSet has a bit for each of newReaders.
type readerSet uint16

// cued tells which readers a line's first byte, its last byte and a gap before it concern.
var cued = func() (table struct {
	first, last [256]readerSet
	gap         readerSet
},
) {
	for i, r := range newReaders(nil) {
		c, bit := r.cues(), readerSet(1)<<i
		for _, b := range []byte(c.first) {
			table.first[b] |= bit
		}
		for _, b := range []byte(c.last) {
			table.last[b] |= bit
		}
		for b := 0x80; c.symbols && b < len(table.first); b++ {
			table.first[b] |= bit
		}
		if c.gap {
			table.gap |= bit
		}
	}
	return table
}()

const digits = "0123456789"

func (*goJSON) cues() cues { return cues{first: "{"} }
func (*goJSON) idle() bool { return true }

func (*pytest) cues() cues   { return cues{first: digits + "=-!.,CEFIPRSTXnsuxy", last: "=])D"} }
func (p *pytest) idle() bool { return p.results == nil && len(p.open) == 0 }

func (*vitest) cues() cues   { return cues{first: "DEFNRT", symbols: true} }
func (v *vitest) idle() bool { return v.block == nil && len(v.open) == 0 }

func (*vitestTAP) cues() cues   { return cues{first: "T"} }
func (v *vitestTAP) idle() bool { return v.version.seq == 0 }

func (*nodeTAP) cues() cues   { return cues{first: "T#"} }
func (n *nodeTAP) idle() bool { return n.yamlAt == 0 && n.open == nil }

func (*mochaTAP) cues() cues { return cues{first: "on#"} }
func (*mochaTAP) idle() bool { return true }

func (*nodeSpec) cues() cues   { return cues{symbols: true} }
func (n *nodeSpec) idle() bool { return !n.inFailures && n.unexplained == nil }

func (*jest) cues() cues   { return cues{first: "FJNPST", symbols: true} }
func (j *jest) idle() bool { return j.open == nil || !j.open.listing && !j.open.unexplained }

func (*mocha) cues() cues   { return cues{first: digits + ">$+E", symbols: true, gap: true} }
func (m *mocha) idle() bool { return m.open == nil }

func (*gotestsum) cues() cues   { return cues{first: "=:#DEFPS", last: "·", symbols: true} }
func (g *gotestsum) idle() bool { return g.open == nil || g.open.sectionsAt == 0 }

func (*goText) cues() cues   { return cues{first: "=-?FPfop", last: "s"} }
func (g *goText) idle() bool { return len(g.open) == 0 && g.current == nil && g.unexplained == nil }

func (*nextest) cues() cues   { return cues{first: "S"} }
func (n *nextest) idle() bool { return n.open == nil }

func (*cargo) cues() cues   { return cues{first: "DRert"} }
func (c *cargo) idle() bool { return len(c.open) == 0 }

func (*unittest) cues() cues   { return cues{first: "-=.EFRrstux"} }
func (u *unittest) idle() bool { return u.open == nil }
