//go:build !purego

#include "textflag.h"

// Go's assembler lacks these instructions. Their arguments are the numbers of vector registers.
// SXTL widens the lower eight bytes of n into d, and SXTL2 the upper.
#define SXTL(n, d) WORD $(0x0F08A400 | (n)<<5 | (d))
#define SXTL2(n, d) WORD $(0x4F08A400 | (n)<<5 | (d))
// SMLAL adds to d the lower four 16-bit values of n, each times value i (0 or 1) of m, and SMLAL2 the upper. m is under 16.
#define SMLAL(n, m, i, d) WORD $(0x0F402000 | (i)<<20 | (m)<<16 | (n)<<5 | (d))
#define SMLAL2(n, m, i, d) WORD $(0x4F402000 | (i)<<20 | (m)<<16 | (n)<<5 | (d))

// ROW adds input i of a row's pair, times the weights in w and w+1, to the row's sums in d to d+3.
#define ROW(w, pair, i, d) \
	SMLAL(w, pair, i, d); \
	SMLAL2(w, pair, i, d+1); \
	SMLAL(w+1, pair, i, d+2); \
	SMLAL2(w+1, pair, i, d+3)

// func multiplyTile(sums *tile, rows *int16, panel *byte, inputs int)
TEXT ·multiplyTile(SB), NOSPLIT, $0-32
	MOVD sums+0(FP), R0
	MOVD rows+8(FP), R1
	MOVD panel+16(FP), R5
	MOVD inputs+24(FP), R6
	ADD R6<<1, R1, R2
	ADD R6<<1, R2, R3
	ADD R6<<1, R3, R4
	VMOVI $0, V16.B16
	VMOVI $0, V17.B16
	VMOVI $0, V18.B16
	VMOVI $0, V19.B16
	VMOVI $0, V20.B16
	VMOVI $0, V21.B16
	VMOVI $0, V22.B16
	VMOVI $0, V23.B16
	VMOVI $0, V24.B16
	VMOVI $0, V25.B16
	VMOVI $0, V26.B16
	VMOVI $0, V27.B16
	VMOVI $0, V28.B16
	VMOVI $0, V29.B16
	VMOVI $0, V30.B16
	VMOVI $0, V31.B16

pair:
	VLD2.P 32(R5), [V4.B16, V5.B16] // parts the weights of the first input from those of the second
	FMOVS.P 4(R1), F0
	FMOVS.P 4(R2), F1
	FMOVS.P 4(R3), F2
	FMOVS.P 4(R4), F3
	SXTL(4, 6)
	SXTL2(4, 7)
	SXTL(5, 8)
	SXTL2(5, 9)
	ROW(6, 0, 0, 16)
	ROW(6, 1, 0, 20)
	ROW(6, 2, 0, 24)
	ROW(6, 3, 0, 28)
	ROW(8, 0, 1, 16)
	ROW(8, 1, 1, 20)
	ROW(8, 2, 1, 24)
	ROW(8, 3, 1, 28)
	SUBS $2, R6
	BGT pair

	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], 64(R0)
	VST1.P [V20.S4, V21.S4, V22.S4, V23.S4], 64(R0)
	VST1.P [V24.S4, V25.S4, V26.S4, V27.S4], 64(R0)
	VST1.P [V28.S4, V29.S4, V30.S4, V31.S4], 64(R0)
	RET
