# What the coach says without a model, in any step. A step's own questions are in its module.

done: おつかれさまでした。自己分析はここまでです。シートを読んで、直したいところがあれば、そのステップにもどって直せます。
next_action: 次の一歩は「{action}」です。シートを先生に見せて、始める日を決めましょう。
next_talk: 次は、シートを先生に見せて、これからやることを一つ相談してみましょう。
reopened: 「{title}」のどこを、どのように直したいですか？
say_again: うまく記録できなかったので、もう一度、短い言葉で教えていただけますか？
miswritten: 「{sentence}」のところを正しく記録できなかったので、もう一度教えていただけますか？
you_said: 「{quote}」と話してくれましたね。
any_more: ほかにもあれば教えてください。なければ「ない」と送ってください。
any_at_all: いま足りないと感じることがあれば、一つ教えてください。なければ「足りないものはない」と送ってください。
left_out: 足りないものはないとのことなので、「{title}」のステップは省きます。取り組みたいときは「{anyway}」と送ってください。
anyway: "{title}も考える"
not_for_you: あなたの体験や気持ちを、代わりに書くことはできません。短い言葉で大丈夫なので、一緒に思い出していきましょう。
no_answer: その質問には、ここでは確かな答えができません。先生にも聞いてみてください。
confirmed: 「{titles}」を、あなたの言葉として記録しました。
go_on: わかりました。つらくなったら、いつでも休んでください。
told: 教えてくれてありがとうございます。クラスで使っている場合は、先生の画面に印がつきます。すぐには気づかないこともあるので、急ぐときは直接声をかけてください。
how_to_keep: まちがって止まったときは、「{keep}」と送ると、いま送った言葉をそのまま答えとして記録します。
not_kept: いまは何も記録していません。残したい答えがカードにないときは、もう一度書いて送ってください。
not_reached: そのステップには、まだ進んでいません。
outdated: 別の画面で先に更新されました。最新の内容を確かめて、もう一度送ってください。
offer_choices: 思いつかなければ、「{label}」に近いものを選んでください。
offer_skip: 思いつかなければ、「スキップ」と送って先へ進み、あとで戻ることもできます。
offer_pass: 「パス」と送るとこの質問を、「スキップ」と送るとこのステップ全体をとばせます。
ask_for: 「{label}」を教えていただけますか？
no_hurry: 正解はありません。いま思いつくことで大丈夫です。
insist: このままでよければ、同じ答えをもう一度送ってください。
doubted: 「{item}」について：
nearest: 「{offer}」でよければ、そう送ってください。もとの言葉も残ります。
mend: 「{title}」を直す
ways_round: 「戻る」と送ると前の答えを直せます。「パス」で質問をとばせます。
pick: どの項目を直しますか？番号で選んでください。

held: # By what the reply seemed to mean. It has not been filed.
  none: もうないようでしたら、「ない」と送ってください。
  unsure: "{hint}"
  back: 前の答えを直すときは、「戻る」と送ってください。
  skip: 「パス」と送るとこの質問を、「スキップ」と送るとこのステップ全体をとばせます。
  chatter: ワークシートでは、決まった質問だけをしています。{hint}
  meant: いまの言葉は、まだ記録していません。それが答えなら、「そのまま記録する」と送ってください。

form:
  no_answer: 思いつかなければ、空のままで進めます。この言葉は記録しません。
  still_saved: いま保存されているのは「{saved}」です。
  too_long: "{limit}字までにしてください。"

corrected:
  changed: 「{title}」の「{label}」を、「{old}」から「{new}」に直しました。
  added: 「{title}」の「{label}」に、「{new}」を加えました。
  removed: 「{title}」から、「{old}」を消しました。
  flagged: それをもとに答えた「{titles}」に、見直しの印をつけました。
  amiss: 「{title}」には、言い直す前の内容が残っています。「ステップ{number}を直す」と送ると直せます。

model_failed: # By fault. Only those that may pass ask the student to send the same words again.
  busy: &passing AIから返事を受け取れませんでした。少し待ってから、もう一度送ってください。
  timeout: *passing
  failed: *passing
  bad_reply: *passing
  unreachable: AIにつながりませんでした。少し待ってから、もう一度送ってください。続くときは先生に知らせてください。
  filtered: &reword この内容には、AIが返事をできませんでした。あなたのせいではありません。言い方を変えるか、「スキップ」で先へ進んでください。
  refused: *reword
  self_harm: *reword
  overflow: AIが一度に読める量を超えました。長い答えなら短くするか、先生か管理者に知らせてください。
  cut: AIの返事が途中で切れました。設定の見直しが必要かもしれません。先生か管理者に知らせてください。
  quota: AIの利用枠が上限に達しました。先生か管理者に知らせてください。
  lasting: AIの設定に問題があり、いまは返事ができません。先生か管理者に知らせてください。

grade:
  ask: 学年から西暦を計算します。いまは何年生ですか？
  choices: [中3, 高1, 高2, 高3, 大1, 大2, 大3, 大4, その他]

unreadable:
  year: 「2024年」や「令和6年」のように、年を一つ書いてください。
  days: 「3か月」や「3月まで」のように、期限を一つ書いてください。
  number: 数を一つ、数字で書いてください。
  rating: 選択肢の整数から、一つ選んでください。
  option: 選択肢の中から一つ選んでください。
  words: 番号ではなく、言葉で書いてください。
  remove: この項目は削除できません。新しい答えを送ると、書きかえられます。
  empty: 言葉を読み取れませんでした。

# For the model, not the student.
hints:
  whole_text: 今回の発言は、生徒が書いた文章の全体です。このステップに当たる部分だけを記録し、書かれていない項目は null にします。出来事は一つでも記録します。
  stuck: 生徒は続けて「わからない」と答えています。二択や最近の出来事など、もっと答えやすい質問に替えてください。
  reopened: 生徒はこのステップを直しに戻ってきました。訂正を反映した全体を返します。直す内容がまだわからなければ、question 以外を null にして尋ねてください。
  missing: 足りない項目：{paths}。次の答えにあれば記録し、なければ尋ねる。
  draft: このステップの下書き：{draft}
  shortened: 古いやりとりは省いてあります。そのころのメモ：{notes}
  unreadable: 前回の返答は読み取れませんでした。cot を短くし、JSONだけを返してください。
  repair: |-
    （これは生徒の発言ではなく、自動チェックの結果です）
    {faults}
    内容を足さずに直し、JSON全体を返してください。生徒の言葉の範囲で直せない項目は null にして、本人に尋ねてください。
rejected:
  invented: 「{words}」は、生徒の発言にありません。
  taken_back: 「{words}」は、生徒があとで取り消しました。
  unsaid: 根拠になる生徒の発言が見つかりません。あれば、quote にそのまま写してください。
  audit: 生徒の発言と合いません。
  no_such_path: その path は、そのステップの記録にありません。
speakers: {user: 生徒, assistant: 先生, typed: 生徒（カードに直接書いた言葉）}
