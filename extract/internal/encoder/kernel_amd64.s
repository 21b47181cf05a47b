//go:build !purego

#include "textflag.h"

// ROW adds the products of a row's pair of inputs and the weights in Y8 and Y9 to the row's sums.
#define ROW(pair, left, right) \
	VPBROADCASTD pair, Y10; \
	VPMADDWD Y8, Y10, Y11; \
	VPMADDWD Y9, Y10, Y12; \
	VPADDD Y11, left, left; \
	VPADDD Y12, right, right

// func multiplyTile(sums *tile, rows *int16, panel *byte, inputs int)
TEXT ·multiplyTile(SB), NOSPLIT, $0-32
	MOVQ sums+0(FP), DI
	MOVQ rows+8(FP), SI
	MOVQ panel+16(FP), DX
	MOVQ inputs+24(FP), CX
	LEAQ (CX)(CX*1), AX // the bytes in one row
	LEAQ (AX)(AX*2), BX // and in three
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3
	VPXOR Y4, Y4, Y4
	VPXOR Y5, Y5, Y5
	VPXOR Y6, Y6, Y6
	VPXOR Y7, Y7, Y7

	PCALIGN $32
pair:
	VPMOVSXBW (DX), Y8
	VPMOVSXBW 16(DX), Y9
	ROW((SI), Y0, Y1)
	ROW((SI)(AX*1), Y2, Y3)
	ROW((SI)(AX*2), Y4, Y5)
	ROW((SI)(BX*1), Y6, Y7)
	ADDQ $4, SI
	ADDQ $32, DX
	SUBQ $2, CX
	JGT pair

	VMOVDQU Y0, 0(DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 64(DI)
	VMOVDQU Y3, 96(DI)
	VMOVDQU Y4, 128(DI)
	VMOVDQU Y5, 160(DI)
	VMOVDQU Y6, 192(DI)
	VMOVDQU Y7, 224(DI)
	VZEROUPPER
	RET
