import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { inspect } from 'node:util'
import { findEvidence } from 'trueshape/extract'

// Each case is a value and a source, in which ⟦ and ⟧ enclose the places expected.
const CASES = {
  strings: [
    ['Acme Ltd', 'From ⟦Acme Ltd⟧.'],
    ['Acme Ltd.', 'From ⟦Acme Ltd.⟧ today'],
    ['acme ltd', 'From ⟦ACME \r\n  LTD⟧'],
    ['It was late.', '⟦It was late⟧, he said'],
    ['generalize', 'to ⟦gen-\neralize⟧ too'],
    ['generalize', 'to ⟦gen\u00aderalize⟧ too'],
    ['generalize', 'to ⟦gen\u00ad\neralize⟧ too'],
    ['well-known', 'a ⟦well-\nknown⟧ fact'],
    [`the "Bob's" bar`, 'at ⟦the “Bob’s” bar⟧'],
    ['café', 'un ⟦CAFE\u0301⟧ noir'],
    ['office', '😀 ⟦oﬃce⟧'],
    ['Straße', '⟦STRASSE⟧ 5'],
    ['ABC 12', '⟦ＡＢＣ　１２⟧'],
    ['12 m2', '⟦12 m²⟧'],
    ['Acme', '⟦Acme⟧™ and ⟦Acme⟧²'],
    ['Tan Woon Yann', '⟦TAN WOONYANN⟧'],
    ['No.53, Jalan Sagu 18, 81100 Johor', '⟦NO. 53 , JALAN SAGU 18\n81100 JOHOR⟧'],
    ['DE89370400440532013000', 'IBAN ⟦DE89 3704 0044 0532 0130 00⟧'],
    ['Artemis', 'in ⟦Artemis⟧49.'],
    ['kg', '5⟦kg⟧'],
    ['RM', '⟦RM⟧9.00'],
    ['IN', 'in Gary, ⟦IN⟧'],
    ['007', 'agent ⟦007⟧, not 7'],
    ['Ann', 'Anna, Joanne'],
    ['cafe', 'cafe\u0301'],
    ['Acme Ltd', 'Acme Ltda'],
    ['T', 'T680'],
    ['R14334', 'R143342'],
    ['AB', 'A B'],
    ['Lot 24', 'Lot 2 4'],
    ['5 kg', '1.5 kg, 15 kg, 1,5 kg'],
    ['Room 1', 'Room 1.5'],
    ['1.2.3', '1.2.3.4'],
    ['102', '10²'],
    ['no thanks', 'no, thanks'],
    ['', 'anything'],
  ],
  'scripts without spaces': [
    ['東京', '私は⟦東京⟧に住む'],
    ['北京大学', '他在⟦北京\n大学⟧读书'],
    ['ガス', '都市⟦ｶﾞｽ⟧代'],
    ['กรุงเทพ', 'ฉันอยู่⟦กรุงเทพ⟧มานาน'],
    ['서울', '⟦서울⟧에서'],
    ['서우', '서울에서'],
    ['iPhone', '新しい⟦iPhone⟧を'],
    [1200, '合計⟦１，２００⟧円'],
    [200, '分别为100，⟦200⟧元'],
    [35000, '约⟦3.5万⟧人'],
    [25, 'العدد ⟦٢٥⟧'],
    ['2018-12-25', '于⟦2018年12月25日⟧签署'],
    ['2018-12-25', '⟦2018년 12월 25일⟧에'],
  ],
  numbers: [
    [1250, '⟦1,250.00⟧ ⟦1.250,00⟧; ⟦1 250⟧; ⟦1’250⟧; ⟦1250⟧.'],
    [1234567, '⟦12,34,567⟧'],
    [9, 'TOTAL RM⟦9.00⟧'],
    [9, 'TOTAL:⟦9.00⟧SR'],
    [9.5, 'TOTAL ⟦9. 50⟧'],
    [0.5, 'ROUNDING ⟦.50⟧'],
    [50, 'Rs.⟦50⟧'],
    [60000, 'TOTAL Rp ⟦60.000⟧'],
    [-3107.6, '⟦(3,107.60)⟧ ⟦($3,107.60)⟧ ⟦−3107.6⟧ ⟦-$3,107.60⟧ ⟦3,107.60-⟧'],
    [-0.02, 'ROUNDING RM ⟦-0.02⟧'],
    [20, 'pages 10-⟦20⟧'],
    [345, 'Bolt,12,⟦345⟧,steel'],
    [9.5, '2018-12-25,⟦9.50⟧'],
    [3650000, '⟦3.65 million⟧ people'],
    [0.06, 'GST 6%'],
    [6, 'GST ⟦6⟧%'],
    [1e-7, 'p = ⟦1e-7⟧'],
    [2018, '25/12/⟦2018⟧'],
    [12345678901234567890123n, 'id ⟦12345678901234567890123⟧'],
    ['1250.00', '⟦1,250.00⟧'],
    ['RM9.00', '⟦RM 9.00⟧'],
    ['$8.20', 'TOTAL ⟦8.20⟧'],
    [9, '19.90 9.90 0.9 99 9,90 A9'],
    [250, '1,250.00'],
    [1.25, '1,250'],
    [5, '-5'],
    [-20, '10-20'],
    [12, '25/12/2018 12:30'],
    [680, 'T680 part_680'],
    ['9.00', 'QTY 9'],
    ['$9.00', '€9.00'],
    ['12345678901234567890124', '12345678901234567890123'],
    [Number.NaN, 'NaN'],
  ],
  'dates and times': [
    ['2018-12-25', '⟦25/12/2018⟧, ⟦25 Dec 18⟧, ⟦12-25-18⟧, ⟦25.12.2018⟧, ⟦25DEC2018⟧'],
    ['2018-12-25', '⟦December 25th, 2018⟧; ⟦25 de diciembre de 2018⟧; ⟦25. Dezember 2018⟧'],
    ['2018-12-25', 'DATE:⟦25/12/2018⟧ 8:13:39 PM'],
    ['2018-03-05', '⟦5/3/2018⟧'],
    ['1988-08-14', '⟦08/14/88⟧'],
    ['25/12/2018', '⟦25 Dec 2018⟧'],
    ['01/02/2018', '⟦1/2/18⟧'],
    [new Date('2018-12-25'), 'on ⟦25/12/2018⟧'],
    [new Date('2018-12-25T08:00:00Z'), '⟦2018-12-25T10:00:00+02:00⟧'],
    ['2018-12-25T20:13:39', '⟦25/12/2018 8:13:39 PM⟧'],
    ['20:13', 'at ⟦8:13 p.m.⟧'],
    ['17:00', '9:00-⟦17:00⟧'],
    ['2018-12', 'from ⟦Dec. 2018⟧, ⟦12/2018⟧ to 11/2018'],
    ['2018-12-01', 'December 2018'],
    ['2018-12-26', '25/12/2018'],
    ['2118-12-25', '25/12/18'],
    ['2018-01-02', '01/02/2018 and 25/12/2018'],
    ['01/02/2018', '02/01/2018'],
    ['15/05/1966', '05/15/1966'],
    ['2020-12-18', '25 Dec 18 20 items'],
    ['1-11-2018', '11-1-2018'],
    ['2018-12-25T20:13:38', '25/12/2018 8:13:39 PM'],
    ['2018-12-25T10:00:00Z', '2018-12-25T10:00:00+02:00'],
    [new Date(Number.NaN), 'Invalid Date'],
  ],
}

for (const [kind, cases] of Object.entries(CASES)) {
  describe(kind, () => {
    for (const [value, marked] of cases) {
      test(`${inspect(value)} in ${inspect(marked)}`, () => {
        const source = marked.replace(/[⟦⟧]/g, '')
        const spans = [...marked.matchAll(/⟦(.*?)⟧/gs)].map(({ index, 1: text }, nth) => [
          index - 2 * nth,
          index - 2 * nth + text.length,
        ])
        const isExact = spans.every((span) => source.slice(...span) === String(value))
        const match = spans.length === 0 ? 'none' : isExact ? 'exact' : 'equivalent'
        assert.deepEqual(findEvidence(value, source), [{ path: [], match, spans }])
      })
    }
  })
}
