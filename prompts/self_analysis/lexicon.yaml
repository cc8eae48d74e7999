# The words by which a card is held to what the student said. Patterns are regular expressions over NFKC text.

# An achievement and its spellings. The first match wins, so 準優勝 stands before 優勝.
achievements:
  準優勝: 準優勝
  優勝: 優勝|制覇|チャンピオン
  受賞: 受賞|入賞|入選|表彰|(?<![\p{Han}\p{Katakana}ー])賞(?![味賛金与品])
  全国大会: 全国大会|全国出場
  インターハイ: インターハイ|インハイ
  日本一: 日本一|全国一
  副部長: 副部長|副主将|副キャプテン
  部長: 部長|主将|キャプテン
  副会長: (?:生徒会)?副会長
  会長: (?:生徒)?会長
  リーダー: リーダー(?!シップ)
  合格: (?<!不)合格
  資格: 資格|免許
  留学: 留学
  内定: 内定
  起業: 起業|創業

# Prizes and posts that count only under their own name.
titles: >-
  (?:[\p{Han}\p{Katakana}ー]{1,8})(?<![鑑観受入])賞(?![味賛金与品])|[金銀銅]?メダル|(?:世界|国際|[都道府県市区]|地区|関東|関西)大会|甲子園|国体|オリンピック|コンクール|コンテスト|世界一|新記録|首席|満点|特待生|特許|選抜(?!試験|入試)(?<!型選抜)|代表(?!的)|レギュラー|エース|副?委員長|副?店長|英検|漢検|数検|簿記|黒帯|出版|掲載|(?:学年|校内|クラス|全国)?トップ(?!ページ)|倍増|半減|初段|[甲乙]種

# How a student may say it without the word.
loosely:
  優勝: (?<![0-9])[1一]位|一番に?なっ|いちばんに?なっ
  準優勝: (?<![0-9])[2二]位
  受賞: (?<![0-9])[1-8一二三]位
  全国大会: 全国(?=[にへで]?(?:行|い[っけ]|出|ベスト|[0-9]))
  県大会: 県(?=で|ベスト|[0-9])
  合格: 受か(?=[っりる])|級を?(?=(?:取|と)[っりる])|(?<=[英漢数]検準?)[1-5]級?
  内定: 就職|入社|受か(?=[っりる])
  資格: 検定|[0-9]級|[士師](?=になり|を目指)
  リーダー: まとめ役|班長|団長|委員長|店長
  起業: 会社を(?=作|つく|立)
  留学: ホームステイ|海外で(?=学|勉強)
  倍増: 倍
  半減: 半分
  乙種: 乙[1-6]

implies:
  優勝: [受賞]
  準優勝: [受賞]
  部長: [リーダー]
  会長: [リーダー]
  インターハイ: [全国大会]
  金メダル: [メダル]
  銀メダル: [メダル]
  銅メダル: [メダル]

# What advice may hold out as a goal.
goals: [合格, 資格, 留学, 内定, 起業, リーダー, コンテスト, コンクール]

# Words that look like names, or stand before 大学 or 病院, and name nothing in particular.
common: [日本, AI, IT, ICT, PC, SNS, OB, OG, ES, PR, KPI, Web, WEB, TV, DIY, ToDo, 総合, 大学, 国立, 公立, 私立, 県立, 市立,
         地元, 志望, 地域, 専門, 短期, 動物, 女子, 現在, 毎日, 毎朝, 将来, 当時, 今, 地方, 看護, 医療, 系, 各, 他, 小, 中, 付属]

# Words too general to show that two sentences are about the same thing.
generic: [こと, 事, 物, 為, 人, 自分, 私, 力, 時, 今, 苦手, 得意, 不足, 足りる, 少ない, 弱い, 低い, 経験, 知識, 能力, スキル, 必要,
          十分, 思う, 知る, 分かる, 感じる, 未だ, 自信]
