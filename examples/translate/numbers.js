const numbersIn = (text) => text.normalize("NFKC").replaceAll(",", "").match(/\d+/g) ?? [];

export default function numbers({ message, translation }) {
  const missing = numbersIn(message).filter((number) => !numbersIn(translation).includes(number));
  return { complete: missing.length === 0, missing };
}
