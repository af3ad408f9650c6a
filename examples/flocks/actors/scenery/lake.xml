<Actor>
  <TransformComponent Position="0 0 330"/>
  <WaterComponent Size="15360 15360 400"/>
</Actor>
