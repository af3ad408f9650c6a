language-name = Русский

## The episode's own text. Each id is the English, in lower case and with hyphens.

cold-forge = Холодный горн
the-forge-has-gone-cold-find-out-why = Горн остыл. Узнай, почему
two-switches-open-the-way = Путь откроют две кнопки
the-way-is-open = Путь открыт
the-warden-put-out-the-fire = Огонь погасил Страж
the-warden-calls-its-guards = Страж зовёт подмогу
the-forge-burns-again = Горн снова горит
best-time-time = Лучшее время: { $time }
a-scrapper = Царапка
a-gunner = Стрелок
a-drone = Дрон
a-brute = Громила
the-warden = Страж

## Some of base's.

continue = Продолжить
new-game = Новая игра
from-the-first-level = С первого уровня.
load-a-game = Загрузить игру
mods = Моды
multiplayer = Сетевая игра
settings = Настройки
keys = Клавиши
quit = Выход
resume = Вернуться
checkpoint = Контрольная точка
you-found-a-secret = Найден тайник
you-need-the-key = Нужен: { $key }
gold-key = Золотой ключ
the-end = Конец
