/* Compiled alone, this makes an object in which TABLE_NAME is the bytes of the file IMAGE: a GPU's kernels.
 */
#define SPELT(word) SPELLING(word)
#define SPELLING(word) #word

__asm__(".pushsection .rodata\n.balign 4096\n.globl " SPELT(TABLE_NAME) "\n" SPELT(
    TABLE_NAME) ":\n.incbin \"" SPELT(IMAGE) "\"\n.popsection");
