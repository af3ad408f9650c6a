<Actor extends="players/player">
  <Bot skill="0.6" reaction="300ms" turn_rate="540" field_of_view="150"/>
</Actor>
