// Invented invoices, receipts and statements, each with a right answer. Their keys often differ from
// their headings and labels, as a schema's do.

/** Records from their keys, and a list of values for each. */
export const recordsOf = (keys, rows) =>
  rows.map((row) => Object.fromEntries(keys.split(' ').map((key, at) => [key, row[at]])))

const paper = (source, fields, keys, rows) => ({
  source: source.replace(/^\n/, ''),
  answer: keys ? { ...fields, rows: recordsOf(keys, rows) } : fields,
})

export const PAPERS = {
  invoice: paper(
    `
Harbour Tools Ltd
Invoice number: HT-2041     Order number: PO-7730
Invoice date: 03/03/2025    Due date: 17/04/2025

Description        Quantity   Unit price     Amount
Claw hammer               2        14.50      29.00
Wood screws              12         3.25      39.00
Spirit level              4         8.00      32.00

                                Subtotal     100.00
                                 VAT 19%      19.00
                                   Total     119.00`,
    {
      invoiceNumber: 'HT-2041',
      invoiceDate: '2025-03-03',
      dueDate: '2025-04-17',
      subtotal: 100,
      vat: 19,
      total: 119,
    },
    'description quantity unitPrice amount',
    [
      ['Claw hammer', 2, 14.5, 29],
      ['Wood screws', 12, 3.25, 39],
      ['Spirit level', 4, 8, 32],
    ],
  ),
  taxAmount: paper(
    `
| Item | Details | Tax amount | Total |
|---|---|--:|--:|
| Hosting | March plan | 4.20 | 25.20 |
| Domain | Two years | 3.10 | 18.60 |
| Backup | Daily copy | 1.50 | 9.00 |

**Total VAT** 8.80
**Total items** 3
**Amount due** 52.80`,
    { total: 52.8, totalTax: 8.8 },
    'description totalTax amount',
    [
      ['Hosting', 4.2, 25.2],
      ['Domain', 3.1, 18.6],
      ['Backup', 1.5, 9],
    ],
  ),
  netPrice: paper(
    `
SKU,Description,Net price,Gross price
A-11,"Lamp, brass",40.00,47.60
A-12,Shade,12.50,14.88
A-13,Cable,6.20,7.38`,
    {},
    'id name price',
    [
      ['A-11', 'Lamp, brass', 40],
      ['A-12', 'Shade', 12.5],
      ['A-13', 'Cable', 6.2],
    ],
  ),
  posted: paper(
    `
Statement date: 31 March 2025
Opening balance   500.00

Posted       Value date   Details           Debit     Credit    Balance
03/03/2025   04/03/2025   Corner shop       42.10                457.90
07/03/2025   07/03/2025   Salary                    1,800.00   2,257.90
14/03/2025   17/03/2025   Rent Hill Lets   950.00              1,307.90
21/03/2025   24/03/2025   Refund                       15.50   1,323.40

Closing balance   1,323.40`,
    { date: '2025-03-31', openingBalance: 500, closingBalance: 1323.4 },
    'date description debit credit balance',
    [
      ['2025-03-03', 'Corner shop', 42.1, null, 457.9],
      ['2025-03-07', 'Salary', null, 1800, 2257.9],
      ['2025-03-14', 'Rent Hill Lets', 950, null, 1307.9],
      ['2025-03-21', 'Refund', null, 15.5, 1323.4],
    ],
  ),
  sections: paper(
    `
Labour          Hours     Rate     Amount
Fitting             3    45.00     135.00
Testing             2    40.00      80.00
Total                              215.00

Delivery                            12.40
Grand total                        227.40`,
    { total: 227.4, delivery: 12.4 },
    'task quantity price total',
    [
      ['Fitting', 3, 45, 135],
      ['Testing', 2, 40, 80],
    ],
  ),
  dueFirst: paper(
    `
Amount due: $131.25
Due date: April 2, 2025
Date: March 3, 2025

Service\tUnits\tCharge
Water\t14\t61.25
Sewer\t11\t43.75
Total\t\t105.00

Previous balance  26.25`,
    { total: 131.25, dueDate: '2025-04-02', issueDate: '2025-03-03' },
    'service quantity amount',
    [
      ['Water', 14, 61.25],
      ['Sewer', 11, 43.75],
    ],
  ),
  grandFirst: paper('Grand total  310.50\n\nParts\nTotal  120.50\n\nLabour\nTotal  190.00', {
    total: 310.5,
  }),
  taxBetween: paper('Amount due  119.00\nTotal VAT  19.00\nTotal  100.00', { total: 119 }),
  crossedWords: paper(
    `
Item       Total VAT     Amount
Toner           9.50      59.50
Paper           3.80      23.80
Pens            1.14       7.14`,
    {},
    'item taxAmount total',
    [
      ['Toner', 9.5, 59.5],
      ['Paper', 3.8, 23.8],
      ['Pens', 1.14, 7.14],
    ],
  ),
  rate: paper('Net  200.00\nVAT 19%  38.00\nTotal  238.00', { vat: 0.19, total: 238 }),
  taxLast: paper('Amount due 19.00\nPaid 4.00\nTotal VAT 23.00', { total: 19 }),
  onlyPayments: paper(
    `
Opening balance  115.00
Payments  (145.00)

Payee        Amount
Grocer       (15.00)
Garage      (130.00)

Closing balance  (30.00)`,
    { openingBalance: 115, payments: 145, closingBalance: -30 },
    'payee amount',
    [
      ['Grocer', -15],
      ['Garage', -130],
    ],
  ),
  sameNumber: paper('Subtotal  48.00\nTax  0.00\nTotal  48.00', { subtotal: 48, total: 48 }),
  payable: paper('Total amount  200.00\nVAT  38.00\nTotal payable  238.00', {
    totalAmount: 238,
    tax: 38,
  }),
  till: paper(
    `
CORNER MARKET
Milk  1.20
Bread  2.35
Apples  3.10
Subtotal  6.65
Discount  -0.65
TOTAL  6.00
Cash  10.00
Change  4.00
Total items 3`,
    { subtotal: 6.65, discount: 0.65, total: 6, paid: 10 },
    'name price',
    [
      ['Milk', 1.2],
      ['Bread', 2.35],
      ['Apples', 3.1],
    ],
  ),
  tip: paper('Subtotal  41.00\nTax  3.28\nTotal  44.28\nTip  8.00\nTotal charged  52.28', {
    total: 52.28,
    tip: 8,
  }),
  paid: paper(
    `
Item        Qty     Price     Total
Desk          1    180.00    180.00
Chair         2     65.00    130.00
Mat           1     22.00     22.00

Total  332.00
Paid  332.00
Balance due  0.00`,
    { total: 332, paid: -332, balance: 0 },
    'item qty unitPrice lineTotal',
    [
      ['Desk', 1, 180, 180],
      ['Chair', 2, 65, 130],
      ['Mat', 1, 22, 22],
    ],
  ),
  german: paper(
    `
Rechnungsdatum: 03.03.2025
Lieferdatum: 27.02.2025

Pos.  Bezeichnung    Menge   Einzelpreis      Netto     Brutto
1     Schrauben         20          0,45       9,00      10,71
2     Dübel             50          0,12       6,00       7,14
3     Bohrer             3          7,50      22,50      26,78

Zwischensumme  37,50
MwSt.  7,13
Summe  44,63`,
    { rechnungsdatum: '2025-03-03', summe: 44.63 },
    'bezeichnung menge einzelpreis netto brutto',
    [
      ['Schrauben', 20, 0.45, 9, 10.71],
      ['Dübel', 50, 0.12, 6, 7.14],
      ['Bohrer', 3, 7.5, 22.5, 26.78],
    ],
  ),
  french: paper(
    `
Date;Libellé;Débit;Crédit
03/03/2025;Boulangerie;12,40;
15/03/2025;Virement;;300,00
19/03/2025;Pharmacie;27,15;
24/03/2025;Remboursement;;18,20`,
    {},
    'date label debit credit',
    [
      ['2025-03-03', 'Boulangerie', 12.4, null],
      ['2025-03-15', 'Virement', null, 300],
      ['2025-03-19', 'Pharmacie', 27.15, null],
      ['2025-03-24', 'Remboursement', null, 18.2],
    ],
  ),
  japanese: paper(
    `
品名        数量      単価      金額
ノート         3       120       360
鉛筆          12        55       660
消しゴム       4        80       320`,
    {},
    '品名 数量 単価 金額',
    [
      ['ノート', 3, 120, 360],
      ['鉛筆', 12, 55, 660],
      ['消しゴム', 4, 80, 320],
    ],
  ),
  twoLines: paper(
    `
Currency: EUR
                 Unit        Tax       Line
Product         price     amount      total
Filter          11.00       4.18      26.18
Gasket           2.40       1.37       8.57
Valve           35.00      13.30      83.30`,
    {},
    'product unitPrice amount',
    [
      ['Filter', 11, 26.18],
      ['Gasket', 2.4, 8.57],
      ['Valve', 35, 83.3],
    ],
  ),
  ragged: paper(
    `
Date  Details  Debit  Credit  Balance
03 Mar 2025  Bus  2.80  97.20
04 Mar 2025  Gift from home  50.00  147.20
06 Mar 2025  Tea  3.10  144.10
09 Mar 2025  Pay  400.00  544.10`,
    {},
    'date details debit credit balance',
    [
      ['2025-03-03', 'Bus', 2.8, null, 97.2],
      ['2025-03-04', 'Gift from home', null, 50, 147.2],
      ['2025-03-06', 'Tea', 3.1, null, 144.1],
      ['2025-03-09', 'Pay', null, 400, 544.1],
    ],
  ),
  raggedMarks: paper(
    `
Date  Details  Debit  Credit  Balance
03 Mar 2025  Bus  2.80  97.20  CR
04 Mar 2025  Gift  50.00  147.20  CR
06 Mar 2025  Tea  3.10  144.10  CR
09 Mar 2025  Pay  400.00  544.10  CR`,
    {},
    'date details debit credit balance',
    [
      ['2025-03-03', 'Bus', 2.8, null, 97.2],
      ['2025-03-04', 'Gift', null, 50, 147.2],
      ['2025-03-06', 'Tea', 3.1, null, 144.1],
      ['2025-03-09', 'Pay', null, 400, 544.1],
    ],
  ),
  card: paper(
    `
Previous balance  200.00
Payments  -200.00
New balance  145.75

Date         Merchant          Amount
02/03/2025   Payment          -200.00
15/03/2025   Book shop          35.25
18/03/2025   Garage            110.50`,
    { previousBalance: 200, payments: 200, closingBalance: 145.75 },
    'date merchant amount',
    [
      ['2025-03-02', 'Payment', -200],
      ['2025-03-15', 'Book shop', 35.25],
      ['2025-03-18', 'Garage', 110.5],
    ],
  ),
  overdrawn: paper(
    `
Opening balance  100.00

Date         Details          Amount
03/03/2025   Rent            -300.00
14/03/2025   Wages            125.00
19/03/2025   Power            -45.00

Closing balance  -120.00`,
    { openingBalance: 100, closingBalance: -120 },
    'date details amount',
    [
      ['2025-03-03', 'Rent', -300],
      ['2025-03-14', 'Wages', 125],
      ['2025-03-19', 'Power', -45],
    ],
  ),
  flatFee: paper(
    `
Description     Quantity   Unit price     Amount
Call-out                                   60.00
Pipe                   3         7.50      22.50
Joint                  6         1.20       7.20
Disposal                                   15.00`,
    {},
    'description unitPrice',
    [
      ['Call-out', 60],
      ['Pipe', 7.5],
      ['Joint', 1.2],
      ['Disposal', 15],
    ],
  ),
  labelsAbove: paper(
    `
Invoice date     Due date        Customer number
14/03/2025       28/03/2025      88120

Amount due  75.00`,
    { invoiceDate: '2025-03-14', dueDate: '2025-03-28', customer: '88120', total: 75 },
  ),
  payslip: paper(
    `
Employee        Gross pay        Tax    Net pay
Operator         2,400.00     410.00   1,990.00
Driver           2,150.00     355.00   1,795.00
Clerk            1,980.00     301.00   1,679.00

Total gross  6,530.00
Total net  5,464.00`,
    { total: 5464, totalGross: 6530 },
    'role gross tax net',
    [
      ['Operator', 2400, 410, 1990],
      ['Driver', 2150, 355, 1795],
      ['Clerk', 1980, 301, 1679],
    ],
  ),
}
