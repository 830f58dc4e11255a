// The made-up documents that print.mjs prints. Each value in ⟦brackets⟧ and each cell is a label.
const cells = (tag, row) =>
  row.split('|').map((text) => `<${tag}>${tag === 'td' && text ? `⟦${text}⟧` : text}</${tag}>`)
const table = (classes, head, ...rows) =>
  `<table class="${classes}"><tr>${cells('th', head).join('')}</tr>${rows.map((row) => `<tr>${cells('td', row).join('')}</tr>`).join('')}</table>`
const paragraphs = (...texts) => texts.map((text) => `<p>⟦${text}⟧</p>`).join('')

export const STYLE = `
  @page { size: 600pt 840pt; margin: 0 }
  body { margin: 0; padding: 40pt; width: 520pt; font: 10pt/1.35 'Noto Sans' }
  :lang(ja) { font-family: 'Noto Sans CJK JP' } :lang(he) { font-family: 'Noto Sans Hebrew', 'Noto Sans' }
  :lang(ar) { font-family: 'Noto Naskh Arabic', 'Noto Sans'; line-height: 1.7 }
  h1 { font-size: 16pt } table { border-collapse: collapse; width: 100%; margin: 10pt 0 }
  td, th { padding: 3pt 6pt; text-align: start; vertical-align: top }
  .ruled td, .ruled th { border: 0.5pt solid } .middle td { vertical-align: middle }
  .bottom td { vertical-align: bottom } .tight td { padding-block: 0 }
  .codes td:first-child { white-space: nowrap }
  .amounts :is(td, th):nth-last-child(-n + 3) { text-align: end; white-space: nowrap }
  .narrow { width: 420pt } .columns { columns: 2; gap: 18pt } .columns p { margin: 0 0 6pt }
  .beside { display: flex; justify-content: space-between } .justified { text-align: justify }`

const ITEMS = [
  'Code|Description|Qty|Price|Amount',
  'A-101|Oak shelf board, oiled on both sides, with concealed steel brackets and screws|4|38.50|154.00',
  'A-207|Brass hinge|12|2.15|25.80',
  'B-330|Delivery to the second floor and removal of all packaging on the same day|1|45.00|45.00',
  'C-418|Linen curtain, made to measure, with a blackout lining, weighted hem and thirty hooks of stainless steel|2|119.90|239.80',
  'C-502|Door stop|6|3.40|20.40',
]

const STATEMENT = [
  'Date|Description|Paid out|Paid in|Balance',
  '03 Mar|Corner Grocer|42.10||457.90',
  '|City Transport|2.80||455.10',
  '07 Mar|Salary||1,800.00|2,255.10',
  '|Water Board|31.25||2,223.85',
  '12 Mar|Rent|950.00||1,273.85',
  '15 Mar|Refund from the bookshop||18.99|1,292.84',
]

const PROSE = [
  'The harbour authority met on 4 February to review the dredging of the northern channel, which had fallen three months behind its plan after the winter storms.',
  'Its engineer reported that 18,400 cubic metres of silt had been lifted so far, and that the remaining work would need a second barge from the middle of April.',
  'Members asked whether the fishing fleet could keep its berths during that time, and were told that six boats would have to move to the eastern quay.',
  'The treasurer then presented the accounts for the last quarter, in which mooring fees rose while the income from the ferry terminal stayed level.',
  'A proposal to replace the lamps along the breakwater was accepted without a vote, since the old fittings can no longer be repaired at a fair price.',
  'The meeting closed with thanks to the lifeboat crew, who had answered eleven calls since the autumn and brought every person safely ashore.',
]

const FEES = [
  'Berth|Boats|Fee|Income',
  'North|14|210.00|2,940.00',
  'East|9|185.00|1,665.00',
  'Ferry|2|990.00|1,980.00',
]

export const DOCUMENTS = {
  statement: `<h1>⟦Northern Bank⟧</h1>
    <div class="beside"><div>⟦Mara Lindqvist<br>14 Orchard Row<br>Whitby YO21 3QT⟧</div>
    <div>Account: ⟦40118822⟧<br>Period: ⟦1 March 2025⟧ to ⟦31 March 2025⟧<br>Opening balance: ⟦500.00⟧</div></div>
    ${table('amounts tight', ...STATEMENT)}<p>Reference:⟦NB7731⟧/2025</p>`,
  'wrapped-cells': ['', 'ruled middle', 'bottom', 'tight']
    .map((classes) => table(`amounts narrow codes ${classes}`, ...ITEMS))
    .join(''),
  'centred-cells': table('amounts tight middle codes narrow', ...ITEMS.slice(0, 4), ITEMS[5]),
  'two-columns': `<h1>⟦Minutes of the harbour authority⟧</h1>
    <div class="columns justified">${paragraphs(...PROSE.slice(0, 3))}</div>
    ${table('amounts', ...STATEMENT)}
    <div class="columns">${paragraphs(PROSE[3])}${table('amounts', ...FEES)}${paragraphs(...PROSE.slice(4))}</div>`,
  'three-columns': `<div class="columns" style="columns: 3; gap: 14pt; font-family: 'Noto Serif'">${paragraphs('Minutes', ...PROSE)}</div>
    ${table(
      '',
      'Risk|Measure|Owner',
      'The second barge may not be free before the start of the summer season|Reserve a barge from the neighbouring port and agree its daily rate now|Engineer',
      'Boats at the eastern quay have no supply of fresh water or power|Lay a temporary pipe and cable along the wall before the boats move|Harbour master',
      'Silt may return to the channel faster than the survey has assumed|Measure the depth each month and report any change to the members|Surveyor',
    )}`,
  effects: `<h1 style="text-shadow: 0.4pt 0 #000, 0 0.4pt #000">⟦Overdue notice 1100⟧</h1>
    <p style="letter-spacing: 2pt">⟦FINAL REMINDER⟧</p>
    <p>Pay ⟦<b>1,2</b>50.00⟧ to ⟦Of<i>fice</i> Fittings⟧ for ⟦40 m<sup>2</sup>⟧ of ⟦fine flooring⟧.</p>
    <p style="font: italic 10pt 'Noto Serif'">⟦Staff of a firm⟧ in ⟦תל אביב יפו⟧ and elsewhere</p>
    <p style="font-size: 4pt">⟦Registered in Leeds under number 771204⟧</p>
    ${table('amounts', ...FEES)}
    <div style="position: absolute; left: 0; top: 300pt; rotate: -90deg">⟦Form 27-B of 2024⟧</div>
    <div style="position: absolute; left: 200pt; top: 170pt; rotate: -30deg; font-size: 50pt; color: #ccc">⟦COPY⟧</div>`,
  shadows: [
    'text-shadow: 1px 1px #bbb',
    'text-shadow: 2px 2px #bbb',
    'text-shadow: 4px 3px #bbb',
    'text-shadow: 2px 2px 3px #888',
    'text-shadow: 0.5px 0 #000',
    'text-shadow: 1px 1px #bbb, -1px 1px #bbb, 1px -1px #bbb, -1px -1px #bbb',
    '-webkit-text-stroke: 0.5px #000',
  ]
    .map((style) => `<p style="${style}">⟦Office fee 1250⟧ for ⟦fi1200⟧, paid in ⟦€ 11.00⟧</p>`)
    .join(''),
  sideways: `<div style="width: 500pt; rotate: -90deg; margin-top: 250pt">${table('amounts', ...STATEMENT)}</div>`,
  languages: `${table(
    'amounts',
    'Language|Text|Qty|Price|Amount',
    'de|Größenänderung für Außentür|3|1.204,50|3.613,50',
    'fr|Œufs à la crème, l’unité|20|1 250,00|25 000,00',
    'pl|Zażółć gęślą jaźń|7|12,10|84,70',
    'tr|İstanbul çıkışlı yük|5|90,00|450,00',
    'vi|Hóa đơn giá trị gia tăng|8|15.000|120.000',
    'ru|Счёт за доставку мебели|2|700,00|1400,00',
    'el|Τιμολόγιο παροχής υπηρεσιών|9|11,00|99,00',
    'ko|사무용 의자 배송비|4|35,000|140,000',
    'zh|办公用品及运输费用|6|48.00|288.00',
    'th|ค่าขนส่งสินค้าที่สั่งซื้อ|11|60.00|660.00',
    'hi|कार्यालय की किताबें|13|70.00|910.00',
  )}`,
  japanese: `<div lang="ja"><h1>⟦請求書⟧</h1>
    <p>⟦株式会社みなと商事⟧御中　請求番号：⟦INV-2025-0412⟧　発行日：⟦2025年4月12日⟧</p>
    <p class="justified">平素より格別のお引き立てを賜り、厚く御礼申し上げます。下記の通りご請求いたしますので、⟦2025年5月31日⟧までに⟦さくら銀行横浜支店⟧の普通口座⟦1234567⟧へお振り込みください。⟦振込手数料はお客様のご負担でお願いいたします⟧。</p>
    <p style="letter-spacing: 4pt">⟦御見積金額⟧</p>
    ${table(
      'amounts ruled narrow',
      '品番|品名|数量|単価|金額',
      'K-11|コピー用紙（A4、500枚）|20|480|9,600',
      'K-25|会議室用の折りたたみ机および椅子一式の搬入と組み立て作業|2|32,000|64,000',
      'M-03|USBケーブル 2m|15|750|11,250',
      'M-40|配送料|||1,200',
    )}
    <div class="columns">${paragraphs('港の管理組合は二月四日に会合を開き、冬の嵐で三か月遅れている北側水路の浚渫工事について話し合った。技師の報告によれば、残りの作業には四月中旬から二隻目の台船が必要になる。', '続いて会計担当者が前の四半期の収支を説明した。係留料は増えたが、フェリー乗り場からの収入は横ばいだった。防波堤の照明を取り替える案は異議なく承認された。')}</div></div>`,
  'japanese-vertical': `<div lang="ja" style="writing-mode: vertical-rl; height: 260pt; width: 500pt; font-size: 12pt; line-height: 1.8"><h1>⟦総会のお知らせ⟧</h1>
    ${paragraphs('今年の総会は、六月十五日の午後二時から「みなと会館」の大ホールで開きます。', '会費は一人三千円です。欠席される方は、五月末日までに事務局へご連絡ください。')}<p>担当は⟦山田花子⟧です。</p></div>`,
  hebrew: `<div lang="he" dir="rtl"><h1>⟦חשבונית מס⟧ ⟦20417⟧</h1>
    <p>לכבוד: ⟦נגריית הגליל בע"מ⟧, ⟦רחוב הרצל 12, חיפה⟧</p>
    <p>תאריך: ⟦14/03/2025⟧ טלפון: ⟦04-8123456⟧ דואר: ⟦office@example.com⟧</p>
    <p>⟦התשלום עבור Microsoft Office 365 יתקבל בתוך 30 יום (לא כולל חגים).⟧</p>
    ${table(
      'amounts ruled narrow',
      'מק"ט|תיאור|כמות|מחיר|סכום',
      'A-101|מדף עץ אלון|4|38.50|154.00',
      'B-220|הובלה לקומה השנייה ופינוי של כל חומרי האריזה באותו היום|1|1,450.00|1,450.00',
      'C-305|כבל USB באורך 2 מטר|15|7.90|118.50',
      'D-410|הנחה של 10% ללקוח|||172.25',
    )}
    <div class="columns">${paragraphs('רשות הנמל התכנסה בתחילת פברואר כדי לדון בהעמקת התעלה הצפונית, שהתעכבה בשלושה חודשים בגלל סערות החורף. המהנדס דיווח כי יידרש כלי שיט נוסף החל מאמצע אפריל.', 'לאחר מכן הציג הגזבר את הדוחות של הרבעון האחרון, שבו עלו דמי העגינה ואילו ההכנסות ממסוף המעבורות נותרו ללא שינוי. ההצעה להחליף את הפנסים התקבלה פה אחד.')}</div></div>`,
  arabic: `<div lang="ar" dir="rtl"><h1>⟦فاتورة ضريبية⟧ ⟦58213⟧</h1>
    <p>العميل: ⟦شركة الأمل للتجارة⟧، ⟦شارع السلام 27، الرياض⟧</p>
    <p>التاريخ: ⟦2025/03/14⟧ الرقم: ⟦٣٠٠١٢٤⟧ البريد: ⟦sales@example.com⟧</p>
    <p>⟦يرجى سداد قيمة Microsoft Office خلال 30 يوما (باستثناء العطلات).⟧</p>
    ${table(
      'amounts ruled narrow',
      'الرمز|الوصف|الكمية|السعر|المبلغ',
      'A-101|رف من خشب البلوط|4|38.50|154.00',
      'B-220|التوصيل إلى الطابق الثاني وإزالة جميع مواد التغليف في اليوم نفسه|1|1,450.00|1,450.00',
      'C-305|كابل USB بطول 2 متر|١٥|٧٫٩٠|١١٨٫٥٠',
      'D-410|خدمات الاتصالات|||172.25',
    )}
    <p style="font-family: 'Noto Sans Arabic'">المدير: ⟦عبد الله بن علي⟧، ⟦مؤسسة الإعلام الحديث⟧</p></div>`,
  'arabic-kufi': `<div dir="rtl" style="font-family: 'Noto Kufi Arabic'">${paragraphs('ضريبة القيمة المضافة', 'رقم الهاتف وعنوان البنك', 'توقيع مدير مالي')}</div>`,
  'arabic-either-way': `<p lang="ar" dir="rtl">⟦ضريبة القيمة المضافة⟧ على ⟦قطار⟧ الشهر</p>`,
  'raised-digits':
    table('amounts', 'Item|Qty|Price|Amount', 'Tiles|12|10.00|120.00', 'Tea|3|2.50|7.50') +
    '<p>Fee 250<sup>3</sup></p><p>Levy <sup>4</sup>75.00</p><p>Coffee 19<sup>99</sup></p><p>Cake 1,250<small>.50</small></p>',
  'spaced-out': `<p style="letter-spacing: 3px">⟦TOTAL⟧ ⟦1,250.00⟧ ⟦-17.50⟧</p>
    <p lang="ja">⟦3月3日⟧</p><p lang="ja">⟦振込 ヤマダ 長月⟧</p><p lang="ja">⟦手数料 ｶｰﾄﾞ⟧</p>`,
  'hebrew-brackets': `<div lang="he" dir="rtl">${table('', 'תיאור|חובה|יתרה', 'שכר דירה|(45.00)|700.50')}</div>`,
  'arabic-headings': `<div dir="rtl">${table('', 'التاريخ|مدين|دائن', '2025/03/03|(45.00)|700.50')}<p>⟦راتب⟧</p></div>`,
  'mixed-directions': `<p>Supplier: ⟦נגריית הגליל⟧ of Haifa, and ⟦شركة الأمل للتجارة⟧ of Riyadh.</p>
    ${table('amounts', 'Code|Customer|Qty|Price|Amount', 'A-1|דוד כהן|4|38.50|154.00', 'A-2|Anna Berg|12|2.15|25.80', 'A-3|محمد حسن|6|3.40|20.40')}`,
}

/** These cannot be read rightly, and so have no labels. */
export const UNCLEAR_DOCUMENTS = {
  covered: [
    ['en', 'open', 'paid'],
    ['he', 'חובה', 'זכות'],
    ['ar', 'مقبول', 'مرفوض'],
    ['ar', '١٥٠', '٧٩٠'],
  ]
    .map(
      ([lang, under, over]) =>
        `<p lang="${lang}">${under}</p><p lang="${lang}"><span style="position: absolute">${under}</span>${over}</p>`,
    )
    .join(''),
  joined: `<style>small { font-size: 7pt; vertical-align: 2pt } td, th { padding: 0 1.2pt }</style>
    <p>The official fee for the first year is 250<small>3</small> in all, and not 2503 or 12.50<small>1</small>, as filed.</p>
    <table><tr><th width="200">Item<th width="100">Qty<th>Price<tr><td>Hinge<td style="text-align: end">12<td>150,00</table>
    <table><tr><th>Libellé<th>Débit<th>Crédit<tr><td>Virement<td><td>34&#x202f;250,00</table>`,
}
