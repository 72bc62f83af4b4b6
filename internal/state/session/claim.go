package session

import (
	"context"
	"encoding/binary"
	"errors"
	"hash/fnv"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	"github.com/snaphook/snaphook/internal/state"
)

// Delivery is one event as it reaches one registered copy of the handler.
type Delivery struct {
	Event  uint64 // its [Fingerprint], equal in all copies
	Unique bool   // no later event can look the same, as when it holds a call's id
	Copy   string // tells this registration from the others
}

// Fingerprint sums up the parts of an event. A long one is known well enough by its length and its start.
func Fingerprint(parts ...string) uint64 {
	h := fnv.New64a()
	var length [8]byte
	for _, part := range parts {
		h.Write(binary.LittleEndian.AppendUint64(length[:0], uint64(len(part))))
		h.Write([]byte(part[:min(len(part), 4096)]))
	}
	return h.Sum64()
}

// Claim says which copy of the handler acts on an event.
type Claim struct {
	ID    string // names the event, the same in every copy
	First bool   // this copy is the one
}

const (
	maxClaims = 128              // far more events than are ever in flight in a session
	claimLife = 15 * time.Minute // some agents run the copies in turn, and a gate is slow
)

// Claim picks one among the copies to which an event is delivered. A look-alike
// that comes to the same copy again is a new event, unless the earlier winner
// still runs. After an error the claim is won: better twice than never.
//
// It costs one small file and no new inode, since every tool call pays for it.
func (s Session) Claim(ctx context.Context, d Delivery) (Claim, error) {
	now := time.Now().UnixNano()
	me := uint16(hash(d.Copy)) | 1
	mine := record{event: d.Event, copies: uint64(me), time: now, id: rand.Uint32(), pid: uint32(os.Getpid())}
	won := Claim{ID: mine.name(), First: true}

	path, err := s.Path("claims")
	if err != nil {
		return won, err
	}
	f, err := state.Lock(ctx, path)
	if err != nil {
		return won, err
	}
	defer f.Close()
	var table [maxClaims * recordSize]byte
	if _, err := f.ReadAt(table[:], 0); err != nil && !errors.Is(err, io.EOF) {
		return won, err
	}

	slot := 0
	oldest := now
	for i := range maxClaims {
		r := readRecord(table[i*recordSize:])
		if r.time > now+int64(claimLife) {
			r.time = 0 // damage, or a clock set back
		}
		if r.event == mine.event {
			recent := now-r.time < int64(claimLife)
			if recent && (d.Unique || !r.reached(me) || running(r.pid)) {
				if !r.reached(me) {
					r.copies = r.copies<<16 | uint64(me)
					_, err = f.WriteAt(r.bytes(), int64(i*recordSize))
				}
				return Claim{ID: r.name()}, err
			}
			slot = i
			break
		}
		if r.time < oldest {
			slot = i
			oldest = r.time
		}
	}
	_, err = f.WriteAt(mine.bytes(), int64(slot*recordSize))
	return won, err
}

type record struct {
	event   uint64
	copies  uint64 // the last four that it reached, 16 bits each
	time    int64
	id, pid uint32
}

func (r record) reached(who uint16) bool {
	for c := r.copies; c != 0; c >>= 16 {
		if uint16(c) == who {
			return true
		}
	}
	return false
}

const recordSize = 32

func readRecord(b []byte) record {
	le := binary.LittleEndian
	return record{le.Uint64(b), le.Uint64(b[8:]), int64(le.Uint64(b[16:])), le.Uint32(b[24:]), le.Uint32(b[28:])}
}

func (r record) bytes() []byte {
	le := binary.LittleEndian
	b := le.AppendUint64(le.AppendUint64(le.AppendUint64(nil, r.event), r.copies), uint64(r.time))
	return le.AppendUint32(le.AppendUint32(b, r.id), r.pid)
}

// name is the id as eight hexadecimal digits.
func (r record) name() string { return strconv.FormatUint(1<<32|uint64(r.id), 16)[1:] }

// running reports whether pid is another process that has not ended.
func running(pid uint32) bool { return int32(pid) > 0 && int(pid) != os.Getpid() && exists(int(pid)) }
