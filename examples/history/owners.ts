// The imaginary shop's CODEOWNERS and files, as `faultline owners upload` sends them.

const codeowners = `# The last line that matches a file counts.
/shop/                   @shop/backend
/tests/                  @shop/backend
/shop/prices.py          @shop/payments
/shop/checkout.py        @shop/payments
/tests/test_cart.py      @shop/payments
/tests/test_checkout.py  @shop/payments
*stock.py                @shop/warehouse
/native/                 @shop/search
`;

const pythonIn = (folder: string, names: string[]) => names.map((name) => `${folder}/${name}.py`);

export const ownerFiles = {
  codeowners,
  files: [
    ...pythonIn("shop", ["prices", "checkout", "export", "stock"]),
    ...pythonIn("tests", ["mailbox", "test_cart", "test_checkout", "test_export", "test_stock"]),
    "native/cache_test.cpp",
    "native/index.cpp",
  ],
};
