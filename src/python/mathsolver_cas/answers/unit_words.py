"""The words for units. Nothing here imports SymPy."""

_SPELLINGS = """
    mm millimeter millimetre|cm centimeter centimetre 厘米|m meter metre 米|
    km kilometer kilometre 千米 公里|in inch inches|ft foot feet|yd yard|mi mile|mg milligram|
    g gram 克|kg kilogram kilo 千克 公斤|lb pound|oz ounce|ml milliliter millilitre|
    l liter litre 升|gal gallon|s sec second 秒|min minute 分钟|h hr hour 小时|day 天|week wk|
    yr year|° deg degree 度|rad radian|$ dollar usd 美元|¢ cent|€ euro|£|¥ yuan 元|
    % percent percentage|n newton|j joule|w watt|v volt|hz hertz|pa pascal|unit|
    ohm|kiloohm kilohm|megaohm megohm|um micrometer micrometre micron|angstrom"""
UNITS = {word: names.split()[0] for names in _SPELLINGS.split("|") for word in names.split()}
"""The usual symbol of each."""
UNITS |= {
    "mph": "mi/h",
    "kph": "km/h",
    "kmh": "km/h",
    "per": "/",
    "celsius": "c",
    "fahrenheit": "f",
}
