/** Runs in the page. Lists the texts below the contrast of 4.5 that WCAG AA asks for, but for disabled controls. */
export function faintTexts() {
  const channelsOf = (colour) => colour.match(/[\d.]+/g).map(Number);
  const lightnessOf = (channels) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, index) => {
      const share = channels[index] / 255;
      return sum + weight * (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4);
    }, 0.05);
  const groundOf = (element) => {
    const [red, green, blue, alpha = 1] = channelsOf(getComputedStyle(element).backgroundColor);
    const below = alpha < 1 ? groundOf(element.parentElement) : [0, 0, 0];
    return [red, green, blue].map((channel, index) => channel * alpha + below[index] * (1 - alpha));
  };
  return [
    ...document.body.querySelectorAll(':not(:disabled, :disabled *, [aria-disabled=true], [aria-disabled=true] *)'),
  ]
    .filter(({ childNodes }) =>
      [...childNodes].some(({ nodeType, data }) => nodeType === Node.TEXT_NODE && data.trim()),
    )
    .filter((element) => {
      const both = [channelsOf(getComputedStyle(element).color), groundOf(element)].map(lightnessOf);
      return element.checkVisibility() && Math.max(...both) / Math.min(...both) < 4.5;
    })
    .map(({ outerHTML }) => outerHTML);
}
