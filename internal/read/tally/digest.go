package tally

import "hash/crc32"

// Digest tells copies of a report from other reports. It is two checksums
// that processors compute in hardware, and no defence against a forger.
type Digest struct{ ieee, castagnoli uint32 }

// Write adds the next bytes of the report.
func (d *Digest) Write(p []byte) (int, error) {
	d.ieee = crc32.Update(d.ieee, crc32.IEEETable, p)
	d.castagnoli = crc32.Update(d.castagnoli, crc32.MakeTable(crc32.Castagnoli), p)
	return len(p), nil
}

// Sum64 is the value for Execution.Digest.
func (d *Digest) Sum64() uint64 { return uint64(d.ieee)<<32 | uint64(d.castagnoli) }
