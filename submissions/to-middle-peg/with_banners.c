/* Sample: a correct solver, with the habits of a Windows IDE. */
#include <stdio.h>
#include <stdlib.h>

void hanoi(int n, char source, char target, char spare)
{
    if (n == 0)
        return;
    hanoi(n - 1, source, spare, target);
    printf("%c -> %c \r\n", source, target);
    hanoi(n - 1, spare, target, source);
}

void main()
{
    printf("=== Tower of Hanoi ===\n");
    hanoi(3, 'A', 'B', 'C');
    system("pause");
}
