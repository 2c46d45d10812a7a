/* Reading a real number as C writes it, whatever the locale of the program that hosts us. */
#pragma once

typedef struct RealText {
    double value;
    float single;    /* rounded once, from the text */
    const char *end; /* of the number; its start if there is none; NULL if memory ran out */
} RealText;

RealText read_real(const char *text);
