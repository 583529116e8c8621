// The logo: three customers and two links.

export const LOGO = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 44 26" aria-hidden="true"><path d="M22 14C21 3 8 3 7 13M37 14C36 -3 7 -3 5.5 13" fill="none"
  stroke="#7b8594" stroke-width="1.8"/><circle cx="6" cy="19" r="5.5" fill="#1a86c8"/><circle cx="22" cy="19"
  r="5.5" fill="#e69f00"/><circle cx="37" cy="19" r="5.5" fill="#009e73"/></svg>`;
