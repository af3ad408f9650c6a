<Actor type="Explosion" resource="actors\spark.xml">
  <BillboardRenderComponent>
    <Material type="1"/>
    <Animator type="96" time="400"/>
    <Texture>
      icons/iconh_green,
      icons/iconh_yellow,
      icons/iconh_red
    </Texture>
    <TextureSize x="20" y="20"/>
  </BillboardRenderComponent>
</Actor>
